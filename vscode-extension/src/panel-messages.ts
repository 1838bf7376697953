// What the extension and the panel's page tell each other.

import type { Graph } from './messages';

/** Indices in the graph that was last sent. */
export interface Place {
  block: number;
  instruction?: number;
}

export type ToPage =
  | { type: 'graph'; graph: Graph; cursor?: Place }
  | { type: 'cursor'; cursor?: Place }
  | { type: 'notice'; text: string };

export type FromPage = { type: 'ready' } | { type: 'reveal'; place: Place };
