// The status item: the target, CPU and LLVM version at the cursor, and any fault in the settings.

import { posix } from 'node:path';
import * as vscode from 'vscode';
import { follow } from './follow';
import type { TargetStatus } from './messages';
import { activeMirEditor, type Server } from './server';
import { messageOf, withoutIcons } from './text';

const ORIGINS: Record<string, string> = {
  chosen: 'was chosen for this file',
  'run-line': 'comes from the RUN line',
  ir: "comes from the IR's target triple",
  settings: 'comes from the settings',
  guess: 'is a guess from the opcodes',
};

export function showStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('target', vscode.StatusBarAlignment.Right, 100);
  item.name = 'MIR Target';
  item.text = '$(loading~spin) mirls';

  async function update() {
    const editor = activeMirEditor();
    if (!editor) return item.hide();
    item.show();
    try {
      const status = await server.ask('mirls.target', editor);
      describe(item, status);
      if (status.faults) showFaults(item, status.faults);
    } catch (problem) {
      item.text = '$(error) mirls';
      item.tooltip = messageOf(problem);
      item.command = server.isRunning ? 'mirls.showLog' : 'mirls.restart';
      item.backgroundColor = new vscode.ThemeColor('statusBarItem.errorBackground');
    }
  }

  return vscode.Disposable.from(follow(server, update), item);
}

function describe(item: vscode.StatusBarItem, status: TargetStatus): void {
  const { target, triple, cpu, features, llvmVersion, llvmReason, origin } = status;
  const name = target ? `${target}${origin === 'guess' ? '?' : ''}` : 'No target';
  item.text = `$(chip) ${withoutIcons([name, cpu, `LLVM ${llvmVersion}`].filter(Boolean).join(' · '))}`;
  const summary = target
    ? `The target ${triple} ${ORIGINS[origin] ?? 'is in use'}.`
    : `The target ${triple ? `${triple} ` : ''}is not known, so its opcodes and registers are not checked.`;
  item.tooltip = [summary, features && `Features: ${features}`, llvmReason, 'Click to change it.']
    .filter(Boolean)
    .join('\n');
  item.command = 'mirls.selectTarget';
  item.backgroundColor = target ? undefined : new vscode.ThemeColor('statusBarItem.warningBackground');
}

function showFaults(item: vscode.StatusBarItem, faults: NonNullable<TargetStatus['faults']>): void {
  const [first] = faults;
  if (!first) return;
  const { uri, line } = first;
  const file = uri ? vscode.Uri.parse(uri) : undefined;
  const place = file ? `${posix.basename(file.path)}:${(line ?? 0) + 1}` : 'settings';
  item.text += ` $(error) ${withoutIcons(place)}`;
  item.tooltip = [...faults.map(({ message }) => message), 'Click to go there.'].join('\n');
  item.backgroundColor = new vscode.ThemeColor('statusBarItem.errorBackground');
  const selection = new vscode.Range(line ?? 0, 0, line ?? 0, 0);
  item.command = file
    ? { title: 'Open', command: 'vscode.open', arguments: [file, { selection }] }
    : { title: 'Open', command: 'workbench.action.openSettings', arguments: ['mirls'] };
}
