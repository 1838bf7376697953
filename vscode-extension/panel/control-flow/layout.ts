// Where blocks and edges go. Knows nothing of the page.

import { type EdgeLabel, Graph as Dagre, type GraphLabel, layout, type NodeLabel } from '@dagrejs/dagre';
import type { Graph } from '../../src/messages';

export type Edge = Graph['edges'][number];

export interface Size {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

interface Route {
  points: Point[];
  label: Point;
}

export interface Layout extends Size {
  /** Centres, by index in the graph. */
  blocks: Map<number, Point>;
  edges: Map<Edge, Route>;
}

/** Laying out takes more than linear time, and nobody reads more than this at once. */
const MOST = { blocks: 150, edges: 300 };
const MARGIN = 16;
const LOOP_REACH = 20;

/** The whole of most graphs. Of a large one, the blocks that are fewest edges away from `centre`. */
export function partToDraw(graph: Graph, centre: number): { blocks: number[]; edges: Edge[] } {
  const touching = graph.blocks.map((): Edge[] => []);
  for (const edge of graph.edges) for (const end of [edge.from, edge.to]) touching[end]?.push(edge);
  const nearestFirst = new Set([centre]);
  for (const block of nearestFirst) {
    for (const { from, to } of touching[block] ?? []) nearestFirst.add(from).add(to);
  }
  for (const unconnected of graph.blocks.keys()) nearestFirst.add(unconnected);

  const blocks = new Set<number>();
  const edges = new Set<Edge>();
  for (const block of nearestFirst) {
    if (blocks.size >= MOST.blocks || edges.size >= MOST.edges) break;
    blocks.add(block);
    for (const edge of touching[block] ?? [])
      if (blocks.has(edge.from) && blocks.has(edge.to)) edges.add(edge);
  }
  return { blocks: [...blocks].sort((a, b) => a - b), edges: graph.edges.filter((edge) => edges.has(edge)) };
}

/** Takes the size of each block and of each edge's label. */
export function arrange(blocks: Map<number, Size>, edges: Map<Edge, Size>): Layout {
  const graph = new Dagre<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ nodesep: 24, edgesep: 16, ranksep: 36, marginx: MARGIN, marginy: MARGIN });
  for (const [index, size] of blocks) graph.setNode(String(index), { ...size });
  for (const [{ from, to, probability }, size] of edges) {
    // The likelier edge is kept the straighter.
    const weight = (probability ?? 0) > 0.5 ? 2 : 1;
    graph.setEdge(String(from), String(to), { ...size, labelpos: 'c', weight });
  }
  layout(graph);

  const { width = 0, height = 0 } = graph.graph();
  const placed: Layout = { width, height, blocks: new Map(), edges: new Map() };
  for (const index of blocks.keys()) {
    const { x = 0, y = 0 } = graph.node(String(index));
    placed.blocks.set(index, { x, y });
  }
  for (const [edge, size] of edges) {
    if (edge.from === edge.to) {
      const loop = loopBeside(graph.node(String(edge.from)), size);
      placed.edges.set(edge, loop);
      placed.width = Math.max(placed.width, loop.label.x + size.width / 2 + MARGIN);
      continue;
    }
    const { points = [], x = 0, y = 0 } = graph.edge(String(edge.from), String(edge.to));
    placed.edges.set(edge, { points, label: { x, y } });
  }
  return placed;
}

/** dagre leaves room on a block's right for an edge to itself, but its points for one make no loop. */
function loopBeside({ x = 0, y = 0, width }: NodeLabel, label: Size): Route {
  const [near, far] = [x + width / 2, x + width / 2 + LOOP_REACH];
  const [top, bottom] = [y - 8, y + 8];
  return {
    points: [
      { x: near, y: bottom },
      { x: far, y: bottom },
      { x: far, y: top },
      { x: near, y: top },
    ],
    label: { x: far + 2 + label.width / 2, y },
  };
}

/** An SVG path from the first point to the last, with the corners between them rounded off. */
export function curveThrough(points: Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (!index) return `M${x},${y}`;
    if (!next) return `L${x},${y}`;
    return `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  return steps.join(' ');
}

export function labelOf({ condition, probability }: Edge): string {
  const share = probability === null || probability === 1 ? '' : `${Number((probability * 100).toFixed(1))}%`;
  return [condition, share].filter(Boolean).join(', ');
}
