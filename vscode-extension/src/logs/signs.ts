// Tells llc's pass logs from other text. neovim/lua/mirls/recognition.lua has the same rule.

/** A build's log that has a listing further down is still a build's log. */
export const HEAD_LINES = 200;

// A time, a quotation's `>` or a colour may stand before a line. Words may not, so no test's checks count.
const MARGIN = String.raw`^(?:[\d\t >:.,TZ[\]+/-]|\x1b\[[\d;]*m){0,80}`;
const LISTING = String.raw`# Machine code for function |\dB\s+bb\.\d|; predecessors: %bb\.`;
const OPENING = new RegExp(String.raw`${MARGIN}(?:(?:[#;] )?\*\*\* IR Dump |${LISTING})`, 'm');
const MACHINE_CODE = new RegExp(`${MARGIN}(?:${LISTING})`, 'm');

/** `whole` is asked for only if the first lines are promising. opt's logs have no machine code. */
export function isPassLog(head: string, whole: () => string): boolean {
  return OPENING.test(head) && MACHINE_CODE.test(whole());
}
