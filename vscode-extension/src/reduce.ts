// Asks what a reduction is to keep, and opens the result as a new, unsaved file.

import { dirname } from 'node:path';
import * as vscode from 'vscode';
import type { Server } from './server';
import { withoutLinks } from './text';

interface Goal {
  keep: 'crash' | 'rule' | 'pass' | 'test';
  name?: string;
  line?: number;
}

export async function reduce(server: Server, { document, selection }: vscode.TextEditor): Promise<void> {
  const goal = await chooseGoal(document, selection.active.line);
  if (!goal) return;
  const { line = 0, ...kept } = goal;
  const argument = { ...kept, position: { line, character: 0 }, quiet: true };
  const answer = await server.withProgress('Reducing', (workDoneToken) =>
    server.askAbout('mirls.reduce', document.uri, { ...argument, workDoneToken }),
  );
  if (answer.text !== null) {
    const result = await vscode.workspace.openTextDocument({ language: 'llvm-mir', content: answer.text });
    await vscode.window.showTextDocument(result, vscode.ViewColumn.Beside);
  }
  void vscode.window.showInformationMessage(withoutLinks(answer.summary));
  for (const note of answer.notes) void vscode.window.showWarningMessage(withoutLinks(note));
}

async function chooseGoal(document: vscode.TextDocument, line: number): Promise<Goal | undefined> {
  const choices: (vscode.QuickPickItem & { goal: Goal })[] = [
    { label: 'The crash of llc', description: "on the file's RUN line", goal: { keep: 'crash' } },
    { label: `What a pass does to line ${line + 1}…`, goal: { keep: 'pass', line } },
    { label: 'That a program exits with 0…', goal: { keep: 'test' } },
    ...findingsOf(document, line),
  ];
  const goal = (await vscode.window.showQuickPick(choices, { title: 'What must the smaller file keep?' }))
    ?.goal;
  if (goal?.keep !== 'pass' && goal?.keep !== 'test') return goal;
  const name = await (goal.keep === 'pass' ? askForPass(document) : askForProgram(document));
  return name ? { ...goal, name } : undefined;
}

/** For each rule, the one nearest to the cursor. */
function findingsOf(document: vscode.TextDocument, line: number): (vscode.QuickPickItem & { goal: Goal })[] {
  const distance = ({ range }: vscode.Diagnostic) => Math.abs(range.start.line - line);
  const found = vscode.languages.getDiagnostics(document.uri).filter(({ source }) => source === 'mirls');
  const nearest = new Map<string, vscode.Diagnostic>();
  for (const each of found.sort((first, second) => distance(first) - distance(second))) {
    const rule = typeof each.code === 'object' ? each.code.value : each.code;
    if (typeof rule === 'string' && !nearest.has(rule)) nearest.set(rule, each);
  }
  return [...nearest].map(([name, { range }]) => ({
    label: `The finding of ${name}`,
    description: `on line ${range.start.line + 1}`,
    goal: { keep: 'rule', name, line: range.start.line },
  }));
}

async function askForPass(document: vscode.TextDocument): Promise<string | undefined> {
  const value = /RUN:.*-run-pass[= ](?!none\b)([\w,-]+)/.exec(document.getText())?.[1] ?? '';
  return (await vscode.window.showInputBox({ prompt: 'The pass, as -run-pass takes it', value }))?.trim();
}

async function askForProgram({ uri }: vscode.TextDocument): Promise<string | undefined> {
  const title = 'The test, which is given each candidate file';
  const start = uri.scheme === 'file' ? { defaultUri: vscode.Uri.file(dirname(uri.fsPath)) } : {};
  return (await vscode.window.showOpenDialog({ title, ...start }))?.[0]?.fsPath;
}
