// What every page does. Their common markup is in src/function-panel.ts.

import type { FromPage, Notice, Position } from '../src/panel-messages';
import { byId } from './elements';

const SCROLL_MARGIN = 32;

const vscode = acquireVsCodeApi<{ hasInstructions: boolean }>();

export function reveal(position: Position | undefined): void {
  if (position) vscode.postMessage({ type: 'reveal', position } satisfies FromPage);
}

export function listen<Message extends { type: string }>(receive: (message: Message) => void): void {
  window.addEventListener('message', ({ data }: MessageEvent<Message | Notice>) => {
    showNotice('text' in data ? data.text : '');
    if (!('text' in data)) receive(data);
  });
  // VS Code learns late that a page has the focus, and would then take it from the editor that a click went to.
  for (const each of document.querySelectorAll('main, #charts')) {
    each.addEventListener('mousedown', (event) => event.preventDefault());
  }
  vscode.postMessage({ type: 'ready' } satisfies FromPage);
}

/** It takes the place of the drawing, unless it is empty. */
export function showNotice(text: string): void {
  byId('notice').textContent = text;
}

export function showHeading(subject: { function: string; pass?: string }, summary: string): void {
  byId('name').textContent = [subject.function, subject.pass].filter(Boolean).join(' ');
  byId('summary').textContent = summary;
}

/** Works the button that shows or hides instructions, and gives a function that tells which it does now. */
export function instructionsSwitch(onChange: () => void): () => boolean {
  const isOn = () => vscode.getState()?.hasInstructions ?? true;
  const detail = byId('detail');
  detail.ariaPressed = String(isOn());
  detail.addEventListener('click', () => {
    vscode.setState({ hasInstructions: !isOn() });
    detail.ariaPressed = String(isOn());
    onChange();
  });
  return isOn;
}

/** How far to scroll, given where each end is from the view's. The start wins if both cannot show. */
export function overhang(start: number, end: number): number {
  return Math.min(start - SCROLL_MARGIN, Math.max(0, end + SCROLL_MARGIN));
}
