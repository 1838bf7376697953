// What is typed in VS Code is what ends up in the file.

import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { EXTENSION, needs } from './support';
import { keysOf, Typist } from './typist';
import { Workbench } from './workbench';

const HEAD = '# RUN: llc -mtriple=s390x\n---\nname: f\n';

describe('typing in VS Code', needs('code-server', 'chromium'), () => {
  let code: Workbench;
  let typist: Typist;
  const files: string[] = [];
  const focused = (label: string) =>
    code.page.locator('.suggest-widget.visible .monaco-list-row.focused', { hasText: label });

  /** `type` starts in an empty file, which must end up as `meant`. */
  function gives(name: string, meant: string, type: () => Promise<void>) {
    const file = `typed-${files.length}.mir`;
    files.push(file);
    test(name, async () => {
      try {
        await typist.openEmpty(file);
        await type();
        assert.equal(await typist.saved(meant), meant);
      } finally {
        await code.screenshot(name);
      }
    });
  }

  before(async () => {
    // By then every test has named its file.
    await setImmediate();
    code = new Workbench();
    typist = new Typist(code);
    mkdirSync(code.workspace);
    for (const file of files) writeFileSync(`${code.workspace}/${file}`, '');
    writeFileSync(`${code.workspace}/start.mir`, `${HEAD}body: |\n  bb.0:\n    Retrun\n`);
    await code.start('start.mir', { width: 900, height: 600 });
    await code.page.locator('.squiggly-error').first().waitFor({ state: 'attached' });
    await code.command('View: Close Primary Side Bar');
  });
  after(() => code.stop());

  for (const target of ['systemz', 'aarch64']) {
    const meant = readFileSync(`${EXTENSION}/test/typed/${target}.mir`, 'utf8');
    gives(`a whole ${target} file, with a wait for suggestions before each key`, meant, async () => {
      const sentBefore = code.completions.sent;
      await typist.slowly(keysOf(meant));
      assert.ok(code.completions.sent > sentBefore + 30, 'the test no longer sees what it must wait for');
    });
    gives(`a whole ${target} file, quickly`, meant, () => typist.quickly(keysOf(meant)));
  }

  const copies = '# RUN: llc -mtriple=aarch64\nname: f\nbody: |\n  bb.0:\n    %0:gpr64common = ADDXri $x10';
  gives('a list comes back past a whole word, also after Ctrl+Space', copies, async () => {
    await typist.quickly(keysOf(copies.slice(0, copies.indexOf('%0'))));
    await typist.slowly('%0:gpr64c');
    await focused('gpr64common').waitFor();
    await typist.slowly('⇥ = ADDXri $');
    await code.page.keyboard.press('Escape');
    await code.page.keyboard.press('Control+Space');
    await focused('$').waitFor();
    await typist.slowly('x1');
    await focused('$').waitFor({ state: 'hidden' });
    await typist.slowly('0');
  });

  const lines = [
    'stack:',
    '  - { id: 0, type: spill-slot, size: 8, alignment: 8 }',
    'tracksRegLiveness: true',
    'body: |',
    '',
    '  bb.1:',
    '    %0:gr64bit = LGHI 1',
    '    %10:gr64bit = LGHI 1',
    '    $r2d = AGR %0, $r3d, implicit-def $cc',
    '  bb.2:',
    '    successors: %bb.2',
    '    liveins: $r2d',
    '    Return',
    '---',
    '',
  ];
  gives('Tab takes suggestions and moves through snippets', HEAD + lines.join('\n'), async () => {
    await typist.quickly(`${HEAD}stack:\n`);
    await typist.slowly('sp⇥⇥⇥⇥\ntracksR');
    await focused('tracksRegLiveness').waitFor();
    await typist.slowly('⇥t⇥\nbo⇥\n\nbb.1');
    await code.status('Ln 9, Col 7').waitFor();
    await typist.slowly(':\n%0:gr6');
    await focused('gr64bit').waitFor();
    await typist.quickly('⇥ = LGHI 1\n%10:gr64bit = LGHI 1\n');
    await typist.slowly('AGR⇥$r2d⇥%');
    await focused('%10').waitFor();
    // The server has no time to answer between these keys.
    await typist.quickly('0⇥');
    await code.page.locator('.parameter-hints-widget.visible .parameter.active').waitFor();
    await typist.slowly('$r3⇥⇥\nbb⇥2⇥⇥$r2d⇥Return\n---\n');
  });
});
