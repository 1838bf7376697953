// The pressure of each set against its limit, from one end of the function to the other.

import type { PressureSet, Registers } from '../../src/picture-messages';
import { button, element, shape } from '../elements';
import { reveal } from '../page';

const COLOURS = 5;

export function colourOf(set: number | null): string {
  return set === null ? 'colour-none' : `colour-${set % COLOURS}`;
}

export function isOver({ limit }: PressureSet, pressure: number | undefined): boolean {
  return limit !== null && (pressure ?? 0) > limit;
}

/** Gives a function that marks the cursor's row. */
export function drawCharts(
  parent: HTMLElement,
  picture: Registers,
  hidden: Set<string>,
  toggle: (set: string) => void,
): (row: number | null) => void {
  const charts = picture.sets.map((set, index) => {
    const name = button('name', set.name, 'Show or hide its live ranges', () => toggle(set.name));
    name.ariaPressed = String(!hidden.has(set.name));
    const here = element('span', 'here');
    here.title = limitInWords(set);
    const cursor = shape('line', { class: 'cursor', y1: 0, y2: '100%' });
    const chart = element('div', `set ${colourOf(index)}`, name, here, plot(set, cursor), peak(set));
    return { set, chart, here, cursor };
  });
  parent.replaceChildren(...charts.map(({ chart }) => chart));
  return (row) => {
    for (const { set, here, cursor } of charts) {
      const pressure = set.pressure[row ?? -1];
      here.textContent = `${pressure ?? '–'}${set.limit === null ? '' : ` of ${set.limit}`}`;
      here.classList.toggle('over', isOver(set, pressure));
      const share = row === null ? -1 : (picture.firstRow + row + 0.5) / picture.rowCount;
      for (const end of ['x1', 'x2']) cursor.setAttribute(end, `${100 * share}%`);
    }
  };
}

function limitInWords({ limit, reserved, maybeReserved }: PressureSet): string {
  const list = (words: string, names: string[]) =>
    names.length ? `\n${words}: ${names.length > 16 ? `${names.length} registers` : names.join(' ')}` : '';
  if (limit === null) return 'Live at the cursor. There is no limit.';
  return `Live at the cursor, of ${limit} that can be allocated${list('Reserved', reserved)}${list('Perhaps reserved too', maybeReserved)}`;
}

function peak(set: PressureSet): HTMLElement {
  const most = Math.max(0, ...set.steps.map(({ pressure }) => pressure));
  const { position } = set.steps.find(({ pressure }) => pressure === most) ?? {};
  const title = `Go to line ${(position?.line ?? 0) + 1}`;
  return button(isOver(set, most) ? 'peak over' : 'peak', `peak ${most}`, title, () => reveal(position));
}

function plot(set: PressureSet, cursor: SVGElement): HTMLElement {
  const { steps, limit } = set;
  const top = 1.1 * Math.max(1, limit ?? 0, ...steps.map(({ pressure }) => pressure));
  const area = (className: string, floor: number) => {
    const outline = steps.map(({ pressure }, index) => `V${top - Math.max(pressure, floor)}H${index + 1}`);
    return shape('path', { class: className, d: `M0,${top - floor}${outline.join('')}V${top - floor}Z` });
  };
  const box = { viewBox: `0 0 ${steps.length} ${top}`, preserveAspectRatio: 'none' };
  const stretched = shape('svg', box, area('area', 0));
  if (limit !== null) {
    const line = shape('path', { class: 'limit', d: `M0,${top - limit}H${steps.length}` });
    stretched.append(area('excess', limit), line);
  }
  const made = element('div', 'plot', shape('svg', { 'aria-hidden': 'true' }, stretched, cursor));
  const stepAt = ({ clientX }: MouseEvent) => {
    const { left, width } = made.getBoundingClientRect();
    return steps[Math.floor(((clientX - left) / width) * steps.length)];
  };
  made.addEventListener('click', (event) => reveal(stepAt(event)?.position));
  made.addEventListener('mousemove', (event) => {
    const step = stepAt(event);
    made.title = step ? `${step.pressure} on line ${step.position.line + 1}` : '';
  });
  return made;
}
