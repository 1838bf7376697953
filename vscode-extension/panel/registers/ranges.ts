// The lines around the cursor, each with its pressure, and the live ranges that run down beside them.

import type { LiveRange, Registers } from '../../src/picture-messages';
import { button, coloured, element, shape } from '../elements';
import { reveal } from '../page';
import { colourOf, isOver } from './charts';

/** As in style.css. */
export const ROW_HEIGHT = 18;
const COLUMN_WIDTH = 14;

/** Gives a function that marks the cursor's row. */
export function drawRanges(
  parent: HTMLElement,
  picture: Registers,
  hidden: Set<string>,
  hasInstructions: boolean,
): (row: number | null) => void {
  const shown = picture.ranges.filter(({ set }) => !hidden.has(picture.sets[set ?? -1]?.name ?? ''));
  const columns = [...new Set(shown.map(({ column }) => column))].sort((one, other) => one - other);
  const bars = new Map(shown.map((range) => [range, bar(range, columns.indexOf(range.column))]));
  const rows = picture.rows.map((_, index) => rowOf(picture, index, hasInstructions));
  const [names, band] = [element('div', 'columns'), shape('rect', { class: 'band', width: '100%' })];
  const size = { width: (columns.length + 1) * COLUMN_WIDTH, height: rows.length * ROW_HEIGHT };
  const headings = picture.sets.map(({ name }) => element('span', 'count upright', name));
  const body = element('div', 'body', element('div', 'lines', ...rows));
  body.append(shape('svg', { ...size, class: 'ranges', 'aria-hidden': 'true' }, band, ...bars.values()));
  body.addEventListener('click', ({ clientY }) =>
    reveal(picture.rows[Math.floor((clientY - body.getBoundingClientRect().top) / ROW_HEIGHT)]?.position),
  );
  const corner = element('div', 'lines row', element('span', 'number'), ...headings);
  if (hasInstructions) corner.append(element('span', 'code'));
  parent.style.setProperty('--digits', String(`${(picture.rows.at(-1)?.position.line ?? 0) + 1}`.length));
  parent.style.setProperty('--letters', String(Math.max(3, ...shown.map(({ name }) => name.length))));
  parent.replaceChildren(element('div', 'names', corner, names), body);

  return (current) => {
    const isLive = (range: LiveRange) => current !== null && distance(range, current) === 0;
    rows.forEach((row, index) => row.classList.toggle('current', index === current));
    band.setAttribute('y', String((current ?? 0) * ROW_HEIGHT));
    band.setAttribute('height', String(current === null ? 0 : ROW_HEIGHT));
    for (const [range, each] of bars) each.classList.toggle('live', current === null || isLive(range));
    // A column that ranges share has the name of the nearest.
    const nearestLast = shown.toSorted(
      (one, other) => distance(other, current ?? 0) - distance(one, current ?? 0),
    );
    const named = [...new Map(nearestLast.map((range) => [range.column, range])).values()];
    const nameOf = (range: LiveRange) => {
      const first = picture.rows[range.writes[0] ?? range.reads[0] ?? -1]?.position;
      const name = button(`upright ${colourOf(range.set)}`, range.name, titleOf(range), () => reveal(first));
      name.classList.toggle('live', isLive(range));
      name.classList.toggle('named', [...range.writes, ...range.reads].includes(current ?? -1));
      return name;
    };
    names.replaceChildren(...named.sort((one, other) => one.column - other.column).map(nameOf));
  };
}

function rowOf({ rows, sets }: Registers, index: number, hasInstructions: boolean): HTMLElement {
  const { text = '', isLabel = false, position } = rows[index] ?? {};
  const counts = sets.map((set) =>
    element('span', isOver(set, set.pressure[index]) ? 'count over' : 'count', String(set.pressure[index])),
  );
  const number = element('span', 'number', String((position?.line ?? 0) + 1));
  const row = element('div', isLabel ? 'row heading' : 'row', number, ...counts);
  if (hasInstructions) row.append(element('span', 'code', ...(isLabel ? [text] : coloured(text))));
  row.title = text;
  return row;
}

function titleOf({ name, kind }: LiveRange): string {
  return kind ? `${name}: ${kind}` : name;
}

/** In rows. */
function distance({ segments }: LiveRange, row: number): number {
  return Math.min(
    ...segments.map(({ start, end }) => Math.max((start >> 1) - row, row - ((end - 1) >> 1), 0)),
  );
}

/** It is thicker where more registers of a tuple are live. */
function bar(range: LiveRange, place: number): SVGElement {
  const x = (place + 0.5) * COLUMN_WIDTH;
  const stretches = range.segments.map(({ start, end, registers }) => {
    const width = Math.min(COLUMN_WIDTH - 2, 2 + 2 * Math.log2(Math.max(registers, 1)));
    const [y, height] = [(start * ROW_HEIGHT) / 2, ((end - start) * ROW_HEIGHT) / 2];
    const count = registers > 1 ? `, in ${registers} registers` : '';
    return shape('rect', { x: x - width / 2, y, width, height }, shape('title', {}, titleOf(range) + count));
  });
  const dots = (className: string, rows: number[], r: number) =>
    rows.map((row) => shape('circle', { class: className, cx: x, cy: (row + 0.5) * ROW_HEIGHT, r }));
  const written = new Set(range.writes);
  return shape(
    'g',
    { class: `range ${colourOf(range.set)}` },
    shape('title', {}, titleOf(range)),
    ...stretches,
    ...dots(
      'read',
      range.reads.filter((row) => !written.has(row)),
      3,
    ),
    ...dots(
      'read',
      range.reads.filter((row) => written.has(row)),
      5.5,
    ),
    ...dots('write', range.writes, 3.5),
  );
}
