import assert from 'node:assert/strict';
import { test } from 'node:test';
import { arrange, labelOf, partToDraw } from '../panel/control-flow/layout';
import { checkedAnswer, type Graph } from '../src/messages';

const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };
const edge = (from: number, to: number) => ({ from, to, condition: '', probability: null });

function graphOf(count: number, edges: Graph['edges']): Graph {
  const blocks = Array.from({ length: count }, (_, index) => ({
    name: `bb.${index}`,
    range,
    instructions: [],
  }));
  return { function: 'f', version: 1, blocks, edges };
}

test('an answer may gain keys', () => {
  const graph = graphOf(2, [edge(0, 1)]);
  assert.deepEqual(checkedAnswer('mirls.controlFlowGraph', { ...graph, later: 1 }), graph);
});

test('a wrong answer names its fault', () => {
  const check = (answer: unknown) => () => checkedAnswer('mirls.controlFlowGraph', answer);
  assert.throws(check(graphOf(1, [edge(0, 1)])), /an edge names a block that is not there/);
  assert.throws(check({ ...graphOf(1, []), blocks: [{ name: 3 }] }), /"blocks\.0\.name" is wrong/);
  assert.throws(() => checkedAnswer('mirls.target', null), /mirls\.target cannot be read: "result" is wrong/);
});

test('loops and unreachable blocks are laid out, downwards and with no overlap', () => {
  const graph = graphOf(5, [edge(0, 1), edge(0, 2), edge(1, 1), edge(1, 3), edge(2, 3), edge(3, 0)]);
  const part = partToDraw(graph, 3);
  assert.deepEqual(part, { blocks: [0, 1, 2, 3, 4], edges: graph.edges });
  const { blocks, edges } = arrange(
    new Map(part.blocks.map((block) => [block, { width: 100, height: 40 }])),
    new Map(part.edges.map((each) => [each, { width: 0, height: 0 }])),
  );
  const centres = [...blocks.values()];
  for (const a of centres) {
    assert.equal(centres.filter((b) => Math.abs(a.x - b.x) < 100 && Math.abs(a.y - b.y) < 40).length, 1);
  }
  assert.ok(blocks.get(0)!.y < blocks.get(1)!.y && blocks.get(1)!.y < blocks.get(3)!.y);
  for (const { points } of edges.values())
    assert.ok(points.length > 1 && points.every((p) => isFinite(p.x + p.y)));
});

test('an edge from a block to itself leaves and enters its side, and its label is in view', () => {
  const loop = edge(0, 0);
  const { blocks, edges, width } = arrange(
    new Map([[0, { width: 100, height: 40 }]]),
    new Map([[loop, { width: 80, height: 12 }]]),
  );
  const { points, label } = edges.get(loop)!;
  const side = blocks.get(0)!.x + 50;
  assert.deepEqual([points[0]?.x, points.at(-1)?.x], [side, side]);
  assert.ok(side < label.x - 40 && label.x + 40 < width);
});

test('of a huge function, the part around the cursor is drawn', () => {
  const chain = Array.from({ length: 9999 }, (_, index) => edge(index, index + 1));
  const { blocks, edges } = partToDraw(graphOf(10000, chain), 5000);
  assert.deepEqual([blocks[0], blocks.at(-1), edges.length], [4925, 5074, 149]);
});

test('a label has the condition and the odds', () => {
  assert.equal(labelOf({ ...edge(0, 1), condition: 'equal', probability: 1 / 3 }), 'equal, 33.3%');
  assert.equal(labelOf({ ...edge(0, 1), probability: 1 }), '');
});
