// The control-flow panel's page. Its markup is in src/control-flow.ts.

import type { Graph } from '../src/messages';
import type { FromPage, Place, ToPage } from '../src/panel-messages';
import { messageOf } from '../src/text';
import { draw, type Drawing, highlight } from './drawing';

const ZOOM = { least: 0.1, readable: 0.7, most: 3, step: 1.25 };
const SCROLL_MARGIN = 32;

const vscode = acquireVsCodeApi<{ hasInstructions: boolean }>();
const viewport = byId('viewport');

let hasInstructions = vscode.getState()?.hasInstructions ?? true;
let graph: Graph | undefined;
let drawing: Drawing | undefined;
let cursor: Place | undefined;
/** Until the user zooms, a drawing shrinks to the panel's width, as far as it stays readable. */
let chosenScale: number | undefined;

function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found;
}

function send(message: FromPage): void {
  vscode.postMessage(message);
}

function receive(message: ToPage): void {
  if (message.type === 'notice') return showNotice(message.text);
  cursor = message.cursor;
  if (message.type === 'graph') {
    if (message.graph.function !== graph?.function) chosenScale = undefined;
    graph = message.graph;
  }
  if (message.type === 'graph' || (cursor && !drawing?.boxes.has(cursor.block))) redraw();
  else showCursor();
}

function showNotice(text: string): void {
  drawing = undefined;
  byId('notice').textContent = text;
}

function redraw(): void {
  if (!graph) return;
  showNotice('');
  const reveal = (place: Place) => send({ type: 'reveal', place });
  try {
    drawing = draw(byId('drawing'), graph, { centre: cursor?.block ?? 0, hasInstructions, reveal });
  } catch (problem) {
    return showNotice(`${graph.function} cannot be drawn: ${messageOf(problem)}`);
  }
  const [shown, all] = [drawing.boxes.size, graph.blocks.length];
  byId('name').textContent = [graph.function, graph.pass].filter(Boolean).join(' ');
  byId('summary').textContent =
    shown < all ? `${shown} of ${all} blocks, around the cursor` : `${all} ${all === 1 ? 'block' : 'blocks'}`;
  byId('detail').setAttribute('aria-pressed', String(hasInstructions));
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

/** How far to scroll, given where each end is from the view's. The start wins if both cannot show. */
function overhang(start: number, end: number): number {
  return Math.min(start - SCROLL_MARGIN, Math.max(0, end + SCROLL_MARGIN));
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
byId('detail').addEventListener('click', () => {
  hasInstructions = !hasInstructions;
  vscode.setState({ hasInstructions });
  chosenScale = undefined;
  redraw();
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
window.addEventListener('message', (event: MessageEvent<ToPage>) => receive(event.data));
send({ type: 'ready' });
