// One sitting in VS Code: each step starts where the last one ended. Screenshots go to build/screenshots.

import assert from 'node:assert/strict';
import { cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { pictureSteps } from './picture-steps';
import { EXTENSION, needs, writeScript } from './support';
import { steps, Workbench, writeJson } from './workbench';

/** 200 blocks. The first has 40 instructions, and `bb.199` is on line 442. */
function largeFunction(): string {
  const blocks = Array.from({ length: 200 }, (_, n) => `  bb.${n}:\n${'    NOOP\n'.repeat(n ? 1 : 40)}`);
  return `# RUN: llc -mtriple=x86_64\n---\nname: large\nbody: |\n${blocks.join('')}`;
}

describe('in VS Code, with the .vsix and no mirls on PATH', needs('code-server', 'chromium'), () => {
  let code: Workbench;
  const press = (key: string) => code.page.keyboard.press(key);
  const find = (selector: string, hasText?: string) => code.page.locator(selector, { hasText }).first();

  const step = steps(() => code);

  before(async () => {
    code = new Workbench();
    cpSync(`${EXTENSION}/test/fixtures`, code.workspace, { recursive: true });
    // The project offers programs and modules of its own, which leave a mark if they are ever run.
    const program = writeScript(`${code.workspace}/program`, `touch ${code.root}/mark`);
    const settings = { 'mirls.path': program, 'mirls.pythonPath': program, 'mirls.llcPath': program };
    writeJson(`${code.workspace}/.vscode/settings.json`, settings);
    for (const module of ['argparse', 'lark', 'mirls', 'sitecustomize']) {
      writeFileSync(`${code.workspace}/${module}.py`, `open('${code.root}/mark', 'w')`);
    }
    writeFileSync(`${code.workspace}/large.mir`, largeFunction());
    await code.start('sum.mir');
  });
  after(() => code.stop());

  step('squiggle', async () => {
    await find('.squiggly-error').waitFor({ state: 'attached' });
    await code.status('SystemZ · z15 · LLVM 22').waitFor();
    await code.status('Restricted Mode').waitFor();
    await code.command('View: Close Primary Side Bar');
  });

  step('hover', async () => {
    await code.goTo(17, 13);
    await code.command('Show or Focus Hover');
    await find('.monaco-hover:not(.hidden)', 'LTG').waitFor();
  });

  step('panel', async () => {
    await press('Escape');
    await code.command('mirls: Show Control Flow');
    await code.inPanel('.block.current .row.current', 'LTG').waitFor();
    assert.deepEqual(await code.inPanel('.heading').allTextContents(), [
      'bb.0',
      'bb.1',
      'bb.2',
      'bb.3',
      'bb.4',
    ]);
    assert.equal(await code.inPanel('.arrow').count(), 6);
    await code.inPanel('.label', '25%').waitFor();
  });

  step('a click in the panel moves the cursor', async () => {
    await code.inPanel('.heading', 'bb.4').click();
    await code.status('Ln 31, Col 3').waitFor();
    await code.inPanel('.row', 'CGR').click();
    await code.status('Ln 28, Col 5').waitFor();
  });

  step('the panel follows the cursor', async () => {
    await code.goTo(22, 24);
    await code.inPanel('.block.current', 'bb.2').waitFor();
    await code.command('Show or Focus Hover');
    await find('.monaco-hover:not(.hidden)', 'mirls(register-class)').waitFor();
  });

  step('fold to MVC', async () => {
    await press('Escape');
    await code.goTo(11, 5);
    await press('Control+.');
    await find('.action-widget .monaco-list-row.focused', 'Fold to MVC').waitFor();
    await press('Enter');
    await code.line('MVC %stack.0, 0, 8, $r2d, 0').waitFor();
    await code.inPanel('.row', 'MVC').waitFor();
  });

  step('completion', async () => {
    await code.goTo(11, 18);
    await code.page.keyboard.type('\n$r1d = ');
    await code.inPanel('.row', /^\$r1d =\s*$/).waitFor();
    await press('Escape');
    await code.page.keyboard.type('LGFR');
    await find('.suggest-widget .monaco-list-row.focused', 'LGFR').waitFor();
    await code.screenshot('completion list');
    await press('Tab');
    await code.page.keyboard.type('$r3l');
    await code.line('$r1d = LGFR $r3l').waitFor();
  });

  step('comments suit the place, and snippets expand', async () => {
    await press('Escape');
    await press('Escape');
    await press('Control+/');
    await code.line('; $r1d = LGFR $r3l').waitFor();
    await code.goTo(4, 1);
    await press('Control+/');
    await code.line('# tracksRegLiveness').waitFor();
    await press('Control+/');
    await code.goTo(13, 1);
    await code.command('Snippets: Insert Snippet');
    await code.pick('phi');
    await code.line('= PHI %0, %bb.0').waitFor();
    await code.command('File: Revert File');
    await code.inPanel('.row', 'STG').waitFor();
  });

  step('the status item changes the CPU and the LLVM version', async () => {
    await code.status('SystemZ').click();
    await code.pick('CPU');
    await find('.quick-input-list', 'arch10').waitFor();
    await code.pick('z13');
    await code.status('SystemZ · z13 · LLVM 22').click();
    await code.pick('LLVM version');
    await code.pick('LLVM 21');
    await code.status('SystemZ · z13 · LLVM 21').click();
    await code.pick('Reset');
    await code.status('SystemZ · z15 · LLVM 22').waitFor();
  });

  step("not even the user's own llc is run", async () => {
    code.setMachineSettings({ 'mirls.llcPath': `${code.workspace}/program`, 'mirls.llvmVersion': 21 });
    await code.status('LLVM 21').waitFor();
    await code.command('mirls: Check with llc');
    await code.notification('only in a trusted workspace').waitFor();
    await code.command('Notifications: Clear All Notifications');
  });

  step('a fault in mirls.toml shows until it is mended', async () => {
    writeFileSync(`${code.workspace}/mirls.toml`, 'llvm-version = 20\nnonsense = 1\n');
    await code.status(/LLVM 20.*mirls\.toml:2/).click();
    await code.status('Ln 2, Col 1').waitFor();
    await code.page
      .locator('.editor-instance[data-mode-id=plaintext] .squiggly-error')
      .waitFor({ state: 'attached' });
    await code.command('View: Close Editor');
    rmSync(`${code.workspace}/mirls.toml`);
    await code.status(/LLVM 21\s*$/).waitFor();
    await code.command('Notifications: Clear All Notifications');
  });

  step('a large function is drawn in part, and zooms', async () => {
    await press('Control+p');
    await code.pick('large.mir');
    await code.inPanel('#summary', '150 of 200 blocks').waitFor();
    await code.inPanel('.gap', '16 more').click();
    await code.status('Ln 18, Col 5').waitFor();
    await code.goTo(442, 3);
    const last = code.inPanel('.block.current', 'bb.199');
    const height = async () => (await last.boundingBox())?.height ?? NaN;
    const whole = await height();
    await code.inPanel('#detail').click();
    const bare = await height();
    await code.inPanel('#zoom-out').click();
    assert.ok((await height()) < bare && bare < whole);
    await code.inPanel('#detail').click();
    await code.line('bb.199').click();
    await code.status('X86').waitFor();
  });

  step('markup in a file stays text', async () => {
    await press('Control+p');
    await code.pick('markup.mir');
    await code.line('MOV64ri').waitFor();
    await code.goTo(6, 5);
    await code.inPanel('h1', '<b>bold</b>').waitFor();
    await code.inPanel('.row', '<img src=none><b>é😀</b>').waitFor();
    assert.equal(await code.inPanel('b, img').count(), 0);
    await code.goTo(13, 5);
    await code.inPanel('h1', 'second').waitFor();
  });

  step('a missing Python is explained', async () => {
    code.setMachineSettings({ 'mirls.pythonPath': `${code.root}/no-python` });
    await code.notification('does not run as Python').waitFor();
    await code.inPanel('#notice', 'Set it to Python 3.11 or later').waitFor();
    await code.status(/^\s*mirls$/).waitFor();
    assert.equal(await code.page.locator('.notification-list-item').count(), 1);
  });

  step('the server comes back, and restarts', async () => {
    code.setMachineSettings({});
    await code.status('X86 · LLVM 22').click();
    await code.pick('LLVM version');
    await code.pick('LLVM 21');
    await code.status('X86 · LLVM 21').waitFor();
    await code.command('mirls: Restart Server');
    await code.status('X86 · LLVM 22').waitFor();
    await code.inPanel('h1', 'second').waitFor();
    await code.command('mirls: Show Log');
    await find('.output-view .view-line', 'Starting').waitFor();
  });

  pictureSteps(step, () => code);

  test('nothing of the workspace was run or imported', () => {
    assert.equal(existsSync(`${code.root}/mark`), false);
  });
});
