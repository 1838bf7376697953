// Counts the completion requests that VS Code's page is waiting on. Nothing in the page shows one, and an
// empty answer shows nothing either, so they are read off the socket to the extension host.

import type { Page } from 'playwright-core';

const FRAME_HEAD = 13;
const REGULAR_FRAME = 1;
const LAST_KIND_OF_REQUEST = 4;
const FIRST_KIND_OF_REPLY = 7;

export class CompletionRequests {
  sent = 0;
  readonly unanswered = new Set<number>();

  constructor(page: Page) {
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
