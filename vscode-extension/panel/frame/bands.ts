// Turns the bands of a frame into elements, with high addresses at the top.

import type { Band } from '../../src/picture-messages';
import { element } from '../elements';
import { reveal } from '../page';

const LINE_HEIGHT = 20;
/** A band that would be taller is drawn with a cut, at the second height. */
const [TALLEST, CUT_HEIGHT] = [320, 100];
const DRAWN_VSCALE = 2;
const COLOURS: Record<string, number> = {
  save: 0,
  variable: 1,
  slot: 1,
  spill: 2,
  'return address': 3,
  'back chain': 3,
  argument: 4,
};

function bytesOf({ size, isScalable }: Band): number {
  return isScalable ? size * DRAWN_VSCALE : size;
}

function classesOf(band: Band): string {
  const states = { empty: band.isEmpty, below: band.isBelowStack, touched: band.accesses.length > 0 };
  const held = Object.entries(states).filter(([, holds]) => holds);
  const look = band.kind in COLOURS ? `part colour-${COLOURS[band.kind]}` : 'gap';
  return [look, ...held.map(([name]) => name)].join(' ');
}

/** The whole frame at its true scale, however large its parts are. */
export function stripOf(bands: Band[]): HTMLElement[] {
  return bands.map((band) => {
    const piece = element('div', classesOf(band));
    piece.style.flexGrow = String(bytesOf(band));
    return piece;
  });
}

export function rowsOf(bands: Band[]): HTMLElement[] {
  // The commoner parts get a line of text each.
  const sizes = bands.filter(({ kind }) => kind in COLOURS).map(bytesOf);
  const bytesInLine = 2 * sizes.filter((size) => size < 8).length > sizes.length ? 4 : 8;
  return bands.flatMap((band, index) => {
    const row = rowOf(band, (bytesOf(band) * LINE_HEIGHT) / bytesInLine);
    if (band.join === 'touching' || index === 0) return [row];
    const words = band.join === 'overlapping' ? 'these two overlap' : band.address && 'distance not fixed';
    return [element('div', 'join', words), row];
  });
}

function rowOf(band: Band, trueHeight: number): HTMLElement {
  const isCut = trueHeight > TALLEST;
  const height = band.kind === 'pointer' ? 0 : isCut ? CUT_HEIGHT : Math.max(trueHeight, LINE_HEIGHT);
  const box = band.kind === 'pointer' ? element('div', 'level') : boxOf(band);
  box.classList.toggle('cut', isCut);
  const row = element('div', 'band', element('span', 'address', band.address), box, arrowsOf(band, height));
  row.style.height = `${height}px`;
  return row;
}

function boxOf(band: Band): HTMLElement {
  const size = band.size ? `${band.size}${band.isScalable ? ' * vscale' : ''}` : '';
  const box = element(
    band.position ? 'button' : 'div',
    `box ${classesOf(band)}`,
    element('span', 'slot', band.slot),
    element('span', 'holds', band.holds),
    element('span', 'accesses', band.accesses.join(', ')),
    element('span', 'size', size),
  );
  box.title = [
    [band.slot, band.holds, size && `${size} bytes`].filter(Boolean).join(', '),
    band.isBelowStack && 'Below the stack pointer',
    band.position && `Click to go to line ${band.position.line + 1}`,
  ]
    .filter(Boolean)
    .join('\n');
  box.addEventListener('click', () => reveal(band.position ?? undefined));
  return box;
}

/** Pointers that are too close to tell apart share an arrow. */
function arrowsOf({ pointers, size }: Band, height: number): HTMLElement {
  const arrows: { rise: number; names: string[] }[] = [];
  for (const { name, offset } of pointers.toSorted((one, other) => one.offset - other.offset)) {
    const rise = offset && Math.max(0, Math.min((height * offset) / size, height - LINE_HEIGHT * 0.75));
    const [last, words] = [arrows.at(-1), offset ? `${name} (+${offset})` : name];
    if (last && rise - last.rise < LINE_HEIGHT * 0.75) last.names.push(words);
    else arrows.push({ rise, names: [words] });
  }
  const made = arrows.map(({ rise, names }) => {
    const arrow = element('span', 'pointer', names.join(', '));
    arrow.title = arrow.textContent;
    arrow.style.bottom = `${rise}px`;
    return arrow;
  });
  return element('div', 'pointers', ...made);
}
