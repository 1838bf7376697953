import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { before, test } from 'node:test';
import { loadWASM, OnigScanner, OnigString } from 'vscode-oniguruma';
import { type IGrammar, INITIAL, parseRawGrammar, Registry } from 'vscode-textmate';
import { EXTENSION } from './support';

const grammars = new Map<string, IGrammar>();

before(async () => {
  await loadWASM(readFileSync(require.resolve('vscode-oniguruma/release/onig.wasm')));
  const registry = new Registry({
    onigLib: Promise.resolve({
      createOnigScanner: (patterns) => new OnigScanner(patterns),
      createOnigString: (text) => new OnigString(text),
    }),
    loadGrammar: () => Promise.resolve(null),
  });
  for (const name of ['grammar', 'log-grammar']) {
    const file = `${EXTENSION}/dist/${name}.json`;
    grammars.set(name, await registry.addGrammar(parseRawGrammar(readFileSync(file, 'utf8'), file)));
  }
});

function tokensOfLastLine(text: string, name = 'grammar') {
  const grammar = grammars.get(name);
  assert.ok(grammar);
  let state = INITIAL;
  const lines = text.split('\n').map((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.map(({ startIndex, endIndex, scopes }) => ({
      text: line.slice(startIndex, endIndex),
      scopes,
    }));
  });
  return lines.at(-1) ?? [];
}

/** Each key is a whole token of the last line, and its value a part of that token's innermost scope. */
function colours(text: string, expected: Record<string, string>, grammar?: string) {
  test(text.replaceAll('\n', ' ⏎ '), () => {
    const tokens = tokensOfLastLine(text, grammar);
    for (const [word, scope] of Object.entries(expected)) {
      const found = tokens.find((token) => token.text.trim() === word)?.scopes.at(-1);
      assert.ok(found?.includes(scope), `${word} is ${found}, not ${scope}: ${JSON.stringify(tokens)}`);
    }
  });
}

const BODY = 'body: |\n  bb.0:\n    ';

colours('# RUN: not llc -mtriple=s390x -o - %s | FileCheck %s', {
  'RUN:': 'keyword.control.run',
  llc: 'tool',
  '-mtriple': 'option',
  s390x: 'argument',
  '%s': 'substitution',
});
colours("# RUN: not --crash llc-22 -run-pass none %t/a 2>&1 | sed 's/a|b/%s/' && llvm-mc \\", {
  not: 'tool',
  '--crash': 'option',
  'llc-22': 'tool',
  none: 'argument',
  '%t': 'substitution',
  '2>&1': 'pipe',
  '|': 'pipe',
  sed: 'tool',
  "'s/a|b/": 'string.quoted',
  '%s': 'substitution',
  'llvm-mc': 'tool',
  '\\': 'pipe',
});
colours('# DEFINE: %{run} = llc -O0', { 'DEFINE:': 'run', '%{run}': 'substitution', '-O0': 'option' });
colours('# REQUIRES: asserts && !x', { 'REQUIRES:': 'run', asserts: 'argument', '&&': 'operator' });
colours('# CHECK-NEXT: $r2d = LGHI 1', {
  'CHECK-NEXT:': 'directive',
  $r2d: 'physical-register',
  LGHI: 'opcode',
  1: 'comment',
});
colours(`${BODY}; GFX9-DAG: [[SUM:%[0-9]+]]:gpr(s32) = nsw G_ADD [[A]], %1, %bb.2{{$}} [[#N+1]]`, {
  'GFX9-DAG:': 'directive',
  SUM: 'check.definition',
  '%[0-9]+': 'regexp',
  gpr: 'class',
  G_ADD: 'opcode',
  A: 'constant.check',
  '%1': 'virtual-register',
  '%bb.2': 'block',
  '{{$}}': 'regexp',
  '#N+1': 'constant.check',
});
colours('# CHECK: Cannot select', { 'Cannot select': 'comment' });
colours('# NOTE: LGHI $r2d', { 'NOTE: LGHI $r2d': 'comment' });
colours('name: f.cold # why', { name: 'tag', 'f.cold': 'function', why: 'comment' });
colours("  - { id: 0, type: spill-slot, reg: '$r2d', name: 'a # b', isImmutable: true }", {
  id: 'tag',
  0: 'numeric',
  'spill-slot': 'string.unquoted',
  $r2d: 'physical-register',
  "'a # b'": 'string.quoted',
  true: 'constant.language',
});

colours('--- |\n\n  define i32 @"a b"(ptr %p) #0 !dbg !4 { ; note', {
  define: 'keyword',
  i32: 'type',
  '@"a b"': 'symbol',
  '%p': 'variable.other.ir',
  '#0': 'attributes',
  '!dbg': 'metadata',
  note: 'comment',
});
colours('--- |\n  for.body:', { 'for.body:': 'block' });
colours('--- |\n  @s = constant [1 x i8] c"unclosed\n...\n---\nname: f', { name: 'tag' });

colours('body: |\n  bb.1.if.then (landing-pad, align 16):', {
  'bb.1.if.then': 'block',
  'landing-pad': 'keyword',
  16: 'numeric',
});
colours(`${BODY}successors: %bb.1(0x40000000)`, {
  successors: 'keyword',
  '%bb.1': 'block',
  '0x40000000': 'numeric',
});
colours(`${BODY}undef %1.sub_32:gpr64, dead $cc = frame-setup nsw tADDi8 killed %x, -8, 14 /* al */ ; note`, {
  undef: 'modifier',
  '%1': 'virtual-register',
  '.sub_32': 'subregister',
  gpr64: 'class',
  $cc: 'physical-register',
  'frame-setup': 'modifier',
  tADDi8: 'opcode',
  '%x': 'virtual-register',
  '-8': 'numeric',
  '/* al */': 'comment',
  note: 'comment',
});
colours(`${BODY}%0:_(<4 x s32>) = G_LOAD %1(p0) :: (volatile load (s128) from %ir.p, !tbaa !3)`, {
  s32: 'type',
  G_LOAD: 'opcode',
  p0: 'type',
  volatile: 'keyword',
  from: 'keyword',
  '%ir.p': 'variable.other.ir',
  '!tbaa': 'metadata',
});
colours(`${BODY}BL target-flags(arm-got) @f, &"a;b", csr_aapcs, %stack.0.buf, %subreg.lo, implicit-def $lr`, {
  BL: 'opcode',
  'target-flags': 'keyword',
  'arm-got': 'support.constant',
  '@f': 'symbol',
  '&"a;b"': 'symbol',
  csr_aapcs: 'support.constant',
  '%stack.0.buf': 'slot',
  '%subreg.lo': 'subregister',
  'implicit-def': 'modifier',
});
colours(`${BODY}BUNDLE { NOP`, { BUNDLE: 'opcode', NOP: 'opcode' });
colours(`${BODY}; CHECK: NOP`, { 'CHECK:': 'directive', NOP: 'opcode' });

const HALF_TYPED = ['INLINEASM &"nop', 'NOP /* open', 'LG :: (load (', 'bb.1 (align', '%0:', ''];
for (const halfTyped of [...HALF_TYPED, '; CHECK: [[A:[0-9', '; CHECK: {{', "; RUN: sed 's"]) {
  colours(`${BODY}${halfTyped}\n    NOP`, { NOP: 'opcode' });
  colours(`${BODY}${halfTyped}\nalignment: 4`, { alignment: 'tag' });
}

test('the comment sign is ; from the first column of a body or of the IR, and # elsewhere', () => {
  const isEmbedded = (text: string) => tokensOfLastLine(text)[0]?.scopes.some((s) => s.includes('embedded'));
  assert.deepEqual([`${BODY}NOP`, '--- |\n  ret void'].map(isEmbedded), [true, true]);
  assert.deepEqual(['body: |', `${BODY}NOP\n...`, `${BODY}NOP\n# CHECK`].map(isEmbedded), [
    false,
    false,
    false,
  ]);
});

colours(`${BODY}%0:_(<4 x bf16>) = lr-split G_FCONSTANT float f0x497FBFF0, double +inf`, {
  bf16: 'support.type',
  'lr-split': 'modifier',
  G_FCONSTANT: 'opcode',
  f0x497FBFF0: 'numeric',
  '+inf': 'numeric',
});
colours(`${BODY}INLINEASM &"", sideeffect attdialect, regdef:GR32, def %0, reguse tiedto:$0, %1`, {
  sideeffect: 'modifier',
  regdef: 'keyword.control',
  GR32: 'class',
  'tiedto:$0': 'modifier',
});

const LOG_LINES: Record<string, Record<string, string>> = {
  '# *** IR Dump After Greedy (greedy) ***:': { '# *** IR Dump After Greedy (greedy) ***:': 'heading' },
  '# Machine code for function f: IsSSA': { f: 'entity.name.function', ': IsSSA': 'comment' },
  '  fi#-1: size=4, align=16': { 'fi#-1': 'slot' },
  '96B\tbb.1.loop (%ir-block.4):': { '96B': 'slot-index', 'bb.1.loop': 'block' },
  '\t; predecessors: %bb.0': { '; predecessors: %bb.0': 'comment' },
  '12:00 16B\t  %1:gr32 = nsw ADD32rr killed $edi :: (load (s32))': {
    '%1': 'virtual-register',
    gr32: 'class',
    nsw: 'modifier',
    ADD32rr: 'opcode',
    $edi: 'physical-register',
    load: 'keyword',
  },
  '  frame-setup tPUSH <regmask $r4 $r5>': { tPUSH: 'opcode', '<regmask $r4 $r5>': 'mask' },
  '  %sum = add i64 %a, 1': { '%sum': 'variable.other.ir', add: 'keyword', i64: 'type' },
  'Some Other output': { 'Some Other output': 'source.llvm-mir-log' },
};
for (const [line, expected] of Object.entries(LOG_LINES)) colours(line, expected, 'log-grammar');
