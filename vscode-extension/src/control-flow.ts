// The extension's half of the control-flow panel.

import { FunctionPanel, INSTRUCTIONS_BUTTON, notice } from './function-panel';
import type { Graph } from './messages';
import type { GraphNews, Notice, Place, Position } from './panel-messages';

export class ControlFlowPanel extends FunctionPanel<'mirls.controlFlowGraph'> {
  protected readonly page = {
    title: 'Control Flow',
    folder: 'control-flow',
    command: 'mirls.controlFlowGraph',
    buttons: `${INSTRUCTIONS_BUTTON}
      <button id="zoom-out" title="Zoom out" aria-label="Zoom out">−</button>
      <button id="zoom-in" title="Zoom in" aria-label="Zoom in">+</button>
      <button id="fit" title="Show the whole graph">Fit</button>`,
    body: '<main id="viewport"><div id="frame"><div id="drawing"></div></div></main>',
  } as const;
  private lastGraph = '';

  protected news(graph: Graph, position: Position | undefined, isPageEmpty: boolean): GraphNews | Notice {
    if (!graph.blocks.length) return notice(`${graph.function} has no blocks.`);
    const [last, cursor] = [this.lastGraph, position && placeAt(graph, position.line)];
    this.lastGraph = JSON.stringify(graph);
    return this.lastGraph === last && !isPageEmpty
      ? { type: 'cursor', cursor }
      : { type: 'graph', graph, cursor };
  }
}

function placeAt(graph: Graph, line: number): Place | undefined {
  const block = graph.blocks.findLastIndex(({ range }) => range.start.line <= line);
  const instruction = graph.blocks[block]?.instructions.findIndex(({ range }) => range.start.line === line);
  if (instruction === undefined) return undefined;
  return instruction < 0 ? { block } : { block, instruction };
}
