import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HEAD_LINES, isPassLog } from '../src/logs/signs';

const LISTING = '# Machine code for function f: IsSSA\n\nbb.0:\n  $r2d = LGHJ 1\n  Return implicit $r2d\n';

test('only a text that starts as a pass log is taken for one', () => {
  const isTaken = (text: string) => isPassLog(text.split('\n', HEAD_LINES).join('\n'), () => text);
  const ir = `*** IR Dump After Expand (expand) ***\n${'define void @f() {\n}\n'.repeat(HEAD_LINES)}`;
  for (const margin of ['', '> ', '2026-01-02T03:04:05.6Z ', '\x1b[32m']) {
    assert.ok(isTaken((ir + LISTING).replace(/^/gm, margin)), margin);
  }
  assert.ok(isTaken('It fails on this:\n```\n96B\tbb.1:\n'));
  assert.ok(!isTaken(ir));
  assert.ok(!isTaken('[1/2] Building\n'.repeat(HEAD_LINES) + LISTING));
  assert.ok(!isTaken(LISTING.replace(/^/gm, '; CHECK: ')));
});
