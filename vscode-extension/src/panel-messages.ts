// What the extension and the panels' pages tell each other.

import type { Graph } from './messages';

export interface Position {
  line: number;
  character: number;
}

/** Indices in the graph that was last sent. */
export interface Place {
  block: number;
  instruction?: number;
}

export interface Notice {
  type: 'notice';
  text: string;
}

export interface Picture<Content> {
  type: 'picture';
  picture: Content;
}

export type GraphNews = { type: 'graph'; graph: Graph; cursor?: Place } | { type: 'cursor'; cursor?: Place };

export type FromPage = { type: 'ready' } | { type: 'reveal'; position: Position };
