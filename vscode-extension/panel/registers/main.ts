// The page that draws live ranges and register pressure.

import type { Registers } from '../../src/picture-messages';
import type { Picture } from '../../src/panel-messages';
import { byId } from '../elements';
import { instructionsSwitch, listen, overhang, showHeading } from '../page';
import { drawCharts } from './charts';
import { drawRanges, ROW_HEIGHT } from './ranges';

const viewport = byId('viewport');
const hasInstructions = instructionsSwitch(redraw);
/** The sets whose ranges the user has switched off. */
const hidden = new Set<string>();

let picture: Registers | undefined;
/** All that the drawing depends on but the cursor. */
let drawnKey = '';
let markCursor: ((row: number | null) => void)[] = [];

function receive({ picture: next }: Picture<Registers>): void {
  const key = JSON.stringify({ ...next, current: null, version: 0 });
  const [last, top] = [picture, viewport.scrollTop];
  picture = next;
  if (key !== drawnKey) {
    drawnKey = key;
    redraw();
    // The rows that stay keep their place on the screen.
    const isSame = last?.function === next.function;
    viewport.scrollTop = isSame ? top + (last.firstRow - next.firstRow) * ROW_HEIGHT : 0;
  }
  showCursor();
}

function redraw(): void {
  if (!picture) return;
  const { rows, rowCount } = picture;
  const part = `${rows.length} of ${rowCount.toLocaleString('en')} lines, around the cursor`;
  showHeading(picture, rows.length < rowCount ? part : '');
  markCursor = [
    drawCharts(byId('charts'), picture, hidden, toggle),
    drawRanges(byId('drawing'), picture, hidden, hasInstructions()),
  ];
  for (const mark of markCursor) mark(picture.current);
}

function toggle(set: string): void {
  if (!hidden.delete(set)) hidden.add(set);
  redraw();
}

function showCursor(): void {
  for (const mark of markCursor) mark(picture?.current ?? null);
  const [names, row] = ['.names', '.row.current'].map((each) => viewport.querySelector(each));
  if (!names || !row) return;
  const [{ top, bottom }, view] = [row.getBoundingClientRect(), viewport.getBoundingClientRect()];
  const [above, below] = [top - view.top - names.clientHeight, bottom - view.top - viewport.clientHeight];
  const isHidden = above < 0 || below > 0;
  viewport.scrollBy(sideways(), isHidden ? (above + below) / 2 : overhang(above, below));
}

/** How far to scroll to the nearest register that the cursor's instruction names. */
function sideways(): number {
  const start = viewport.querySelector('.lines')?.getBoundingClientRect().right ?? 0;
  const distances = [...viewport.querySelectorAll('.named')]
    .map((name) => name.getBoundingClientRect())
    .map(({ left, right }) => overhang(left - start, right - viewport.clientWidth));
  return distances.sort((one, other) => Math.abs(one) - Math.abs(other))[0] ?? 0;
}

listen(receive);
