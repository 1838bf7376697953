// Turns a graph into elements.

import type { Graph } from '../../src/messages';
import type { Place } from '../../src/panel-messages';
import { coloured, element, shape } from '../elements';
import { arrange, curveThrough, type Edge, labelOf, partToDraw, type Point, type Size } from './layout';

export interface Drawing extends Size {
  /** By index in the graph. */
  boxes: Map<number, HTMLElement>;
  rows: Map<number, HTMLElement[]>;
  arrows: Map<Edge, SVGElement>;
}

export interface DrawingOptions {
  centre: number;
  hasInstructions: boolean;
  reveal: (place: Place) => void;
}

/** A long block keeps this many instructions at each end. */
const KEPT_ROWS = 12;

export function draw(parent: HTMLElement, graph: Graph, options: DrawingOptions): Drawing {
  const part = partToDraw(graph, options.centre);
  const boxes = new Map<number, HTMLElement>();
  const rows = new Map<number, HTMLElement[]>();
  for (const block of part.blocks) {
    const { name = '', instructions = [] } = graph.blocks[block] ?? {};
    const lines = options.hasInstructions ? instructions.map(({ text }) => text) : [];
    const ownRows = rowsOf(lines, (instruction) => options.reveal({ block, instruction }));
    const box = element('section', 'block', element('button', 'heading', name), ...new Set(ownRows));
    box.addEventListener('click', () => options.reveal({ block }));
    boxes.set(block, box);
    rows.set(block, ownRows);
  }
  const labels = new Map(part.edges.map((edge) => [edge, element('span', 'label', labelOf(edge))]));

  // The browser measures what it has been given, and only then can that be arranged.
  parent.replaceChildren(...boxes.values(), ...labels.values());
  const { width, height, blocks, edges } = arrange(sizesOf(boxes), sizesOf(labels));
  for (const [block, centre] of blocks) centreAt(boxes.get(block), centre);
  const arrows = new Map<Edge, SVGElement>();
  for (const [edge, { points, label }] of edges) {
    centreAt(labels.get(edge), label);
    arrows.set(edge, arrow(points));
  }
  parent.prepend(shape('svg', { width, height, 'aria-hidden': 'true' }, ...arrows.values()));
  return { width, height, boxes, rows, arrows };
}

/** Marks the place, and gives the element that shows it best. */
export function highlight(drawing: Drawing, place: Place | undefined): HTMLElement | undefined {
  const row = drawing.rows.get(place?.block ?? -1)?.[place?.instruction ?? -1];
  for (const [block, box] of drawing.boxes) {
    box.classList.toggle('current', block === place?.block);
    for (const child of box.children) child.classList.toggle('current', child === row);
  }
  for (const [{ from }, arrow] of drawing.arrows) arrow.classList.toggle('current', from === place?.block);
  return row ?? drawing.boxes.get(place?.block ?? -1);
}

/** One for each line. The lines in the middle of a long block share theirs. */
function rowsOf(lines: string[], reveal: (instruction: number) => void): HTMLElement[] {
  const hidden = lines.length - 2 * KEPT_ROWS;
  let gap: HTMLElement | undefined;

  function row(index: number, className: string, ...content: (Node | string)[]) {
    const made = element('div', className, ...content);
    made.title = made.textContent;
    made.addEventListener('click', (event) => {
      event.stopPropagation();
      reveal(index);
    });
    return made;
  }

  return lines.map((line, index) =>
    hidden > 1 && index >= KEPT_ROWS && index < KEPT_ROWS + hidden
      ? (gap ??= row(index, 'row gap', `… ${hidden} more`))
      : row(index, 'row', ...coloured(line)),
  );
}

function arrow(points: Point[]): SVGElement {
  const [from = { x: 0, y: 0 }, to = from] = points.slice(-2);
  const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return shape(
    'g',
    { class: 'arrow' },
    shape('path', { d: curveThrough(points) }),
    shape('polygon', {
      points: '0,0 -8,-4 -8,4',
      transform: `translate(${to.x},${to.y}) rotate(${degrees})`,
    }),
  );
}

function sizesOf<Key>(elements: Map<Key, HTMLElement>): Map<Key, Size> {
  return new Map(
    [...elements].map(([key, each]) => [key, { width: each.offsetWidth, height: each.offsetHeight }]),
  );
}

function centreAt(target: HTMLElement | undefined, { x, y }: Point): void {
  if (!target) return;
  // Whole pixels keep borders sharp.
  const [left, top] = [x - target.offsetWidth / 2, y - target.offsetHeight / 2].map(Math.round);
  target.style.translate = `${left}px ${top}px`;
}
