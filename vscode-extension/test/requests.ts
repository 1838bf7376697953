// Counts the completion requests that VS Code's page is waiting on. Nothing in the page shows one, and an
// empty answer shows nothing either, so they are read off the socket to the extension host.

import { setTimeout } from 'node:timers/promises';
import type { Page } from 'playwright-core';

const FRAME_HEAD = 13;
const REGULAR_FRAME = 1;
const LAST_KIND_OF_REQUEST = 4;
const FIRST_KIND_OF_REPLY = 7;

/** Longer than `editor.quickSuggestionsDelay`. */
const PAUSE_MS = 12;

/** The page gets each message as a blob, and acts on it once that is read. */
const COUNT_READS = `{
  const read = FileReader.prototype.readAsArrayBuffer;
  window.unread = 0;
  FileReader.prototype.readAsArrayBuffer = function (blob) {
    window.unread++;
    this.addEventListener('load', () => window.unread--, { once: true });
    read.call(this, blob);
  };
}`;
/** Timers fire in order: first the one that asks for suggestions, then the one that sends the request. */
const LET_THE_PAGE_ACT = `(async () => {
  const sleep = (time) => new Promise((done) => setTimeout(done, time));
  await sleep(${PAUSE_MS});
  do await sleep(1); while (window.unread > 0);
})()`;

export class CompletionRequests {
  sent = 0;
  private readonly unanswered = new Set<number>();

  static async watch(page: Page, patienceMs: number): Promise<CompletionRequests> {
    await page.addInitScript(COUNT_READS);
    return new CompletionRequests(page, patienceMs);
  }

  /** Until the list of suggestions is what the last key makes it, however slow the machine is. */
  async settled(): Promise<void> {
    const deadline = Date.now() + this.patienceMs;
    let awaited;
    do {
      awaited = this.sent;
      while (this.unanswered.size > 0) {
        if (Date.now() > deadline) throw new Error('a completion request got no answer');
        await setTimeout(2);
      }
      await this.page.evaluate(LET_THE_PAGE_ACT);
    } while (this.sent > awaited);
  }

  private constructor(
    private readonly page: Page,
    private readonly patienceMs: number,
  ) {
    page.on('websocket', (socket) => {
      const own = new Set<number>();
      socket.on(
        'framesent',
        eachMessage((kind, id, message) => {
          if (kind > LAST_KIND_OF_REQUEST || !message.subarray(0, 40).includes('$provideCompletionItems'))
            return;
          this.sent++;
          own.add(id);
          this.unanswered.add(id);
        }),
      );
      socket.on(
        'framereceived',
        eachMessage(
          (kind, id) => kind >= FIRST_KIND_OF_REPLY && own.delete(id) && this.unanswered.delete(id),
        ),
      );
    });
  }
}

/** Cuts one direction of a socket into VS Code's messages. */
function eachMessage(take: (kind: number, id: number, message: Buffer) => unknown) {
  let rest = Buffer.alloc(0);
  return ({ payload }: { payload: string | Buffer }) => {
    rest = Buffer.concat([rest, Buffer.from(payload)]);
    while (rest.length >= FRAME_HEAD && rest.length >= FRAME_HEAD + rest.readUInt32BE(9)) {
      const message = rest.subarray(FRAME_HEAD, FRAME_HEAD + rest.readUInt32BE(9));
      if (rest[0] === REGULAR_FRAME && message.length > 4)
        take(message.readUInt8(0), message.readUInt32BE(1), message);
      rest = rest.subarray(FRAME_HEAD + message.length);
    }
  };
}
