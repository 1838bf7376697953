// A pass log and the Pipeline view. These steps end a sitting in a trusted workspace, which spares a start.

import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { HEAD_LINES } from '../src/logs/signs';
import { EXTENSION } from './support';
import type { steps, Workbench } from './workbench';

const LISTING = '# Machine code for function f: IsSSA\n\nbb.0:\n  $r2d = LGHJ 1\n  Return implicit $r2d\n';

/** From systemz-elim-compare on, `sum` has a tied operand in the wrong register. */
function faultyLog(): string {
  const { stderr } = spawnSync('llc-22', ['-print-after-all', `${EXTENSION}/../tests/sum.ll`, '-o', '-']);
  const log = stderr.toString();
  const start = log.indexOf('(systemz-elim-compare)');
  return (
    log.slice(0, start) +
    log.slice(start).replaceAll('BRCTG killed renamable $r3d', 'BRCTG killed renamable $r4d')
  );
}

export function logSteps(step: ReturnType<typeof steps>, workbench: () => Workbench): void {
  let code: Workbench;
  let log: string;
  const press = (key: string) => code.page.keyboard.press(key);
  const find = (selector: string, hasText?: string | RegExp) =>
    code.page.locator(selector, { hasText }).first();
  const row = (text: string | RegExp) => find('.sidebar .monaco-list-row', text);
  const lineOf = (text: string) => log.slice(0, log.indexOf(text)).split('\n').length;

  step('a log is told from other logs', async () => {
    code = workbench();
    writeFileSync(`${code.workspace}/bug.log`, (log = faultyLog()));
    writeFileSync(`${code.workspace}/build.log`, '[1/2] Building\n'.repeat(HEAD_LINES) + LISTING);
    code.setMachineSettings({});
    await code.command('View: Join All Editor Groups');
    await code.open('build.log');
    await code.open('bug.log');
    await code.status('SystemZ · z15 · LLVM 22').waitFor();
    await code.status('LLVM Pass Log').waitFor();
    await find('.tab', 'build.log').click();
    await code.status(/^\s*Log\s*$/).waitFor();
    await find('.tab', 'bug.log').click();
  });

  step('the pipeline marks the faulty pass and dims the idle ones', async () => {
    await code.page.locator('.editor-actions').getByLabel('Show Pipeline').click();
    await find('.sidebar .message', 'sum first goes wrong after systemz-elim-compare').waitFor();
    await code.goTo(lineOf('BRCTG killed renamable $r4d'), 45);
    await find('.sidebar .monaco-list-row.selected', 'systemz-elim-compare')
      .locator('.codicon-error')
      .waitFor();
    // A faulty pass, one that changed something and an idle one come to have three colours.
    await code.page.waitForFunction(`new Set([...document.querySelectorAll('.sidebar .label-name')]
      .filter((each) => /^(systemz-elim-compare|systemz-shorten-inst|patchable-function)$/.test(each.textContent))
      .map((each) => getComputedStyle(each).color)).size === 3`);
    await find('.squiggly-error').waitFor({ state: 'attached' });
    await code.command('Show or Focus Hover');
    await find('.monaco-hover:not(.hidden)', /after systemz-elim-compare.*Physical register/s).waitFor();
  });

  step('a pass has a diff and a graph', async () => {
    await press('Escape');
    await row('systemz-shorten-inst').hover();
    await row('systemz-shorten-inst').getByLabel('Show Control Flow').click();
    await code.inPanel('#name', 'sum after systemz-shorten-inst').waitFor();
    await row(/^systemz-elim-compare/).click({ position: { x: 100, y: 10 } });
    await find('.monaco-diff-editor.side-by-side .editor.original .view-line', /CGHI/).waitFor();
    await find('.monaco-diff-editor.side-by-side .editor.modified .view-line', /BRCTG/).waitFor();
    await code.inPanel('#name', 'sum after systemz-elim-compare').waitFor();
  });

  step('a test is made and run', async () => {
    const makeTest = async (pass: string) => {
      const own = row(new RegExp(`^${pass}`));
      await own.hover();
      await own.getByLabel('Make a Test from Here').click();
      await code.line(`RUN: llc -run-pass=${pass}`).waitFor();
    };
    await makeTest('systemz-shorten-inst');
    await code.notification('the test shows the same change as the log').waitFor();
    // VS Code shows at most three notifications in 800 ms, and each test has two.
    await code.page.waitForTimeout(1000);
    await makeTest('systemz-elim-compare');
    await code.notification('does not show the same change').getByText('Show Differences').click();
    await find('.editor-instance[data-mode-id=diff] .view-line', /^-.*BRCTG.*\$r4d/).waitFor();
  });

  step('text is found and a register is followed', async () => {
    const ask = async (title: string, answer: string) => {
      await code.command(title);
      await find('.quick-input-message').waitFor();
      await find('.quick-input-widget input[type=text]').fill(answer);
      await press('Enter');
    };
    await ask('mirls: Follow a Register', '%4');
    await row('%4 is merged into %12').waitFor();
    await ask('mirls: Find the Passes', 'CGIJ');
    await row(/CGIJ.*line/).click();
    await code.status(`Ln ${lineOf('CGIJ')},`).waitFor();
  });

  step('pasted text is a log too', async () => {
    await find('.tab', 'build.log').click();
    await code.goTo(HEAD_LINES + 1, 1);
    for (const key of ['Control+Shift+End', 'Control+c']) await press(key);
    await code.command('File: New Untitled Text File');
    await code.status('Plain Text').waitFor();
    await press('Control+v');
    await row(/LGHJ.*line 4/).waitFor();
  });
}
