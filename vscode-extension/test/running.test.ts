// Running, failing and updating a test, in one sitting in VS Code. The workspace starts untrusted.

import assert from 'node:assert/strict';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { after, before, describe } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { logSteps } from './log-steps';
import { EXTENSION, needs, onPath, writeScript } from './support';
import { PATIENCE_MS, steps, Workbench, writeJson } from './workbench';

async function until(condition: () => boolean): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!condition()) {
    assert.ok(Date.now() < deadline, `timed out: ${String(condition)}`);
    await setTimeout(20);
  }
}

describe('tests in VS Code', needs('code-server', 'chromium', 'FileCheck-22'), () => {
  let code: Workbench;
  const step = steps(() => code);
  const press = (key: string) => code.page.keyboard.press(key);
  const find = (selector: string, hasText?: string | RegExp) =>
    code.page.locator(selector, { hasText }).first();
  const lens = (title: string) => find('.codelens-decoration a', title);
  const inOutput = (text: RegExp) => find('.monaco-diff-editor .editor.modified .view-line', text);
  const listed = (label: RegExp) =>
    code.page.locator('.test-explorer').getByRole('treeitem', { name: label });
  const starts = () => readFileSync(`${code.root}/started`, 'utf8').split('\n').filter(Boolean);

  /** Of line 13, which is `$r2d = LGHI 1`. */
  async function setOperand(text: string) {
    await press('Control+1');
    await code.goTo(13, 17);
    await press('Shift+End');
    await code.page.keyboard.insertText(text);
    await press('Control+Home');
  }

  before(async () => {
    code = new Workbench();
    const { root, workspace } = code;
    cpSync(`${EXTENSION}/../tests/checkout`, workspace, { recursive: true });
    // This llc notes each start, and waits for as long as there is a file `hold`.
    const real = dirname(realpathSync(onPath('FileCheck-22') ?? ''));
    mkdirSync(`${workspace}/tools`);
    symlinkSync(`${real}/FileCheck`, `${workspace}/tools/FileCheck`);
    const wait = `while [ -e ${root}/hold ]; do sleep 0.02; done`;
    writeScript(`${workspace}/tools/llc`, `echo $$ >> ${root}/started; ${wait}; exec ${real}/llc "$@"`);
    writeFileSync(`${root}/started`, '');
    writeJson(`${workspace}/.vscode/settings.json`, {
      'mirls.toolsPath': 'tools',
      'mirls.llcPath': `${workspace}/tools/llc`,
    });
    await code.start('llvm/test/dead.mir');
  });
  after(() => code.stop());

  step('an untrusted workspace runs nothing', async () => {
    await code.status('Restricted Mode').waitFor();
    for (const title of ['Show output', 'Update checks']) {
      await lens(title).click();
      await code.notification('only in a trusted workspace').waitFor();
      await code.command('Notifications: Clear All Notifications');
      await code.notification('only in a trusted workspace').waitFor({ state: 'hidden' });
    }
    await code.command('mirls: Reduce');
    await code.notification('only in a trusted workspace').waitFor();
    await code.command('Notifications: Clear All Notifications');
    await code.notification('only in a trusted workspace').waitFor({ state: 'hidden' });
    await lens('Run test').click();
    await code.notification('only in a trusted workspace').getByText('Manage Trust').click();
    await find('.workspace-trust-editor .monaco-button', /^Trust(?!\s)/).click();
    await code.status('Restricted Mode').waitFor({ state: 'hidden' });
    await press('Escape');
    assert.deepEqual(starts(), []);
  });

  step('opening, editing, saving and finding tests start nothing', async () => {
    await code.open('twice.mir');
    await code.line('OLD').waitFor();
    await lens('Run test').waitFor();
    await code.screenshot('colours');
    await code.open('dead.mir');
    for (const [operand, state] of [
      ['x', 'attached'],
      ['1', 'detached'],
    ] as const) {
      await setOperand(operand);
      await press('Control+s');
      await find('.tab.dirty').waitFor({ state: 'detached' });
      await find('.squiggly-error').waitFor({ state });
    }
    await code.command('Testing: Focus on Test Explorer View');
    await listed(/^llvm/)
      .locator('.monaco-tl-twistie')
      .click({ modifiers: ['Alt'] });
    await listed(/^dead.mir/).waitFor();
    await listed(/^skipped.mir/).waitFor();
    assert.equal(await listed(/^Inputs/).count(), 0);
    assert.deepEqual(starts(), []);
  });

  step('all tests run', async () => {
    await code.command('Test: Run All Tests');
    for (const label of [/^dead.mir \(Passed/, /^twice.mir \(Passed/, /^skipped.mir \(Skipped/]) {
      await listed(label).waitFor();
    }
  });

  step('a failure of unsaved text is on its line', async () => {
    await setOperand('2');
    await lens('Run test').click();
    await listed(/^dead.mir \(Failed/).waitFor();
    await find('.test-error-content-widget .inner', '$r2d = LGHI 2 != $r2d = LGHI 1').click();
    await find('.test-output-peek .editor.original .view-line', /LGHI\s1/).waitFor({ state: 'attached' });
    await find('.test-output-peek .editor.modified .view-line', /LGHI\s2/).waitFor();
    await code.status('Ln 10,').waitFor();
  });

  step('an update is one edit', async () => {
    await code.page.locator('.test-output-peek').getByText('Update Checks').click();
    await code.notification('is now `CHECK-NEXT: $r2d = LGHI 2`').waitFor();
    await code.screenshot('updated');
    await code.command('Notifications: Clear All Notifications');
    await find('.test-output-peek .codicon-close').click();
    await code.command('mirls: Run Test');
    await listed(/^dead.mir \(Passed/).waitFor();
    await press('Control+1');
    await press('Control+z');
    await code.line('CHECK-NEXT: $r2d = LGHI 1').waitFor();
    await find('.editor-instance .view-line', /^\s*\$r2d.*LGHI.*2/).waitFor();
    assert.ok(!readFileSync(`${code.workspace}/llvm/test/dead.mir`, 'utf8').includes('LGHI 2'));
  });

  step('a run is cancelled', async () => {
    const count = starts().length;
    writeFileSync(`${code.root}/hold`, '');
    await code.command('mirls: Run Test');
    await until(() => starts().length > count);
    await code.command('Test: Cancel Test Run');
    await until(() => !existsSync(`/proc/${starts()[count]}`));
    await listed(/^dead.mir \(Skipped/).waitFor();
    rmSync(`${code.root}/hold`);
  });

  step('unsaved text is reduced, and a cancelled reduction keeps its best', async () => {
    async function closeResult() {
      await code.command('View: Revert and Close Editor');
      await find('.tab', 'Untitled').waitFor({ state: 'detached' });
      await code.command('Notifications: Clear All Notifications');
    }
    await setOperand('x');
    await find('.squiggly-error').waitFor({ state: 'attached' });
    await code.command('mirls: Reduce');
    await code.pick('The finding of syntax');
    await code.notification('to 8 lines in').waitFor();
    await closeResult();

    await setOperand('2');
    await code.goTo(12, 5);
    await code.command('mirls: Reduce');
    await code.pick('What a pass does to line 12');
    await find('.quick-input-message', 'as -run-pass takes it').waitFor();
    await press('Enter');
    await code.notification('dead-mi-elimination removes it').waitFor();
    await code.screenshot('reduced');
    await closeResult();

    // It passes the input, and then waits.
    const hangs = `[ -e ${code.root}/seen ] && echo $$ > ${code.root}/pid && exec sleep 600`;
    const test = writeScript(`${code.workspace}/test.sh`, `${hangs}; touch ${code.root}/seen`);
    await code.command('mirls: Reduce');
    await code.pick('That a program exits');
    await find('.quick-input-list .monaco-list-row', 'dead.mir').waitFor();
    await code.page.locator('.quick-input-widget input[type=text]').fill(test);
    await find('.quick-input-list .monaco-list-row', 'test.sh').waitFor();
    await press('Enter');
    await code.notification('lines after 2 runs').waitFor();
    await until(() => existsSync(`${code.root}/pid`));
    await code.notification('Reducing').getByText('Cancel').click();
    await code.notification('interrupted; from').waitFor();
    assert.ok(!existsSync(`/proc/${readFileSync(`${code.root}/pid`, 'utf8').trim()}`));
    await closeResult();
    await press('Control+1');
    await press('Control+Home');
  });

  step('instructions are replaced by their structure, and back', async () => {
    async function replace(pattern: string, template: string) {
      await code.command('mirls: Replace Instructions');
      for (const [prompt, given] of [
        ['The instructions to find', pattern],
        ['What they become', template],
      ] as const) {
        await find('.quick-input-message', prompt).waitFor();
        await code.page.locator('.quick-input-widget input[type=text]').fill(given);
        await press('Enter');
      }
      await code.pick('In this file');
      await code.notification('in 1 file.').waitFor();
      await code.command('Notifications: Clear All Notifications');
    }
    await replace('{d} = LGHI {value}', '{d} = LGFI {value}');
    await code.line('LGFI 7').waitFor();
    await replace('{d} = LGFI {value}', '{d} = LGHI {value}');
    await code.line('LGHI 7').waitFor();
  });

  step('the output follows edits', async () => {
    await code.command('View: Toggle Panel Visibility');
    await code.command('View: Close Primary Side Bar');
    await lens('Show output').click();
    await inOutput(/\$r2d\s=\sLGHI\s2/).waitFor();
    await find('.monaco-diff-editor .line-delete').waitFor({ state: 'attached' });
    await code.screenshot('output');
    await setOperand('x');
    await inOutput(/Out\sof\sdate:\sline\s13/).waitFor();
    await inOutput(/\$r2d\s=\sLGHI\s2/).waitFor();
    await code.screenshot('output out of date');
    await setOperand('5');
    await inOutput(/\$r2d\s=\sLGHI\s5/).waitFor();
  });

  step('the text is compared with the saved file', async () => {
    await setOperand('6');
    await code.command('mirls: Compare by Meaning With');
    await code.pick('The saved file');
    await find('.editor-instance[data-mode-id=diff] .view-line', /^\+\s*\$r2d\s=\sLGHI\s6/).waitFor();
    await press('Control+s');
  });

  step("Check with llc runs only the user's own", async () => {
    await code.command('mirls: Check with llc');
    await code.notification('Set mirls.llcPath').waitFor();
    const llc = writeScript(`${code.root}/llc`, 'echo "<stdin>:10:5: error: not today" >&2; exit 1');
    code.setMachineSettings({ 'mirls.llcPath': llc, 'mirls.llvmVersion': 21 });
    await code.status('LLVM 21').waitFor();
    await code.command('mirls: Check with llc');
    await code.notification('llc refuses the file: not today').waitFor();
  });

  step('one of several RUN lines is chosen', async () => {
    await code.open('twice.mir');
    await code.line('name: one').click();
    await code.command('mirls: Show Output');
    await code.pick('-start-before');
    await inOutput(/lghi/).waitFor();
    await find('.tab', 'Output of first').waitFor({ state: 'detached' });
  });

  step('a reload starts nothing', async () => {
    const count = starts().length;
    await code.reload();
    await lens('Run test').waitFor();
    await setOperand('x');
    await find('.squiggly-error').waitFor({ state: 'attached' });
    assert.equal(starts().length, count);
  });

  logSteps(step, () => code);
});
