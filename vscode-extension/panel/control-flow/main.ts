// The page that draws control flow. Its markup is in src/control-flow.ts.

import type { Graph } from '../../src/messages';
import type { GraphNews, Place } from '../../src/panel-messages';
import { messageOf } from '../../src/text';
import { byId } from '../elements';
import { instructionsSwitch, listen, overhang, reveal, showHeading, showNotice } from '../page';
import { draw, type Drawing, highlight } from './drawing';

const ZOOM = { least: 0.1, readable: 0.7, most: 3, step: 1.25 };

const viewport = byId('viewport');
const hasInstructions = instructionsSwitch(() => {
  chosenScale = undefined;
  redraw();
});

let graph: Graph | undefined;
let drawing: Drawing | undefined;
let cursor: Place | undefined;
/** Until the user zooms, a drawing shrinks to the panel's width, as far as it stays readable. */
let chosenScale: number | undefined;

function receive(message: GraphNews): void {
  cursor = message.cursor;
  if (message.type === 'graph') {
    if (message.graph.function !== graph?.function) chosenScale = undefined;
    graph = message.graph;
  }
  if (message.type === 'graph' || !drawing || (cursor && !drawing.boxes.has(cursor.block))) redraw();
  else showCursor();
}

function revealPlace({ block, instruction }: Place): void {
  const found = graph?.blocks[block];
  reveal((found?.instructions[instruction ?? -1] ?? found)?.range.start);
}

function redraw(): void {
  if (!graph) return;
  try {
    const options = { centre: cursor?.block ?? 0, hasInstructions: hasInstructions(), reveal: revealPlace };
    drawing = draw(byId('drawing'), graph, options);
  } catch (problem) {
    drawing = undefined;
    return showNotice(`${graph.function} cannot be drawn: ${messageOf(problem)}`);
  }
  const [shown, all] = [drawing.boxes.size, graph.blocks.length];
  const whole = `${all} ${all === 1 ? 'block' : 'blocks'}`;
  showHeading(graph, shown < all ? `${shown} of ${whole}, around the cursor` : whole);
  applyScale();
  showCursor();
}

/** `scrollIntoView` would also scroll the frames that VS Code puts around the page. */
function showCursor(): void {
  const target = drawing && highlight(drawing, cursor)?.getBoundingClientRect();
  if (!target) return;
  const view = viewport.getBoundingClientRect();
  viewport.scrollBy(
    overhang(target.left - view.left, target.right - view.right),
    overhang(target.top - view.top, target.bottom - view.bottom),
  );
}

function scale(): number {
  return chosenScale ?? Math.max(ZOOM.readable, Math.min(1, viewport.clientWidth / (drawing?.width ?? 1)));
}

function applyScale(): void {
  if (!drawing) return;
  // Scaling does not change the room that an element takes, so a frame does that.
  const [factor, frame] = [scale(), byId('frame')];
  byId('drawing').style.scale = String(factor);
  frame.style.width = `${Math.floor(drawing.width * factor)}px`;
  frame.style.height = `${Math.floor(drawing.height * factor)}px`;
}

/** Keeps the middle of the view where it is. */
function zoomTo(wanted: number): void {
  const before = scale();
  chosenScale = Math.max(ZOOM.least, Math.min(ZOOM.most, wanted));
  const growth = chosenScale / before;
  const { scrollLeft, scrollTop, clientWidth, clientHeight } = viewport;
  applyScale();
  viewport.scrollTo(
    (scrollLeft + clientWidth / 2) * growth - clientWidth / 2,
    (scrollTop + clientHeight / 2) * growth - clientHeight / 2,
  );
}

byId('zoom-in').addEventListener('click', () => zoomTo(scale() * ZOOM.step));
byId('zoom-out').addEventListener('click', () => zoomTo(scale() / ZOOM.step));
byId('fit').addEventListener('click', () => {
  if (drawing)
    zoomTo(Math.min(1, viewport.clientWidth / drawing.width, viewport.clientHeight / drawing.height));
});
viewport.addEventListener(
  'wheel',
  (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomTo(scale() * ZOOM.step ** (-event.deltaY / 100));
  },
  { passive: false },
);
window.addEventListener('resize', applyScale);
listen(receive);
