// The workspace's tests, by folder. Finding them only reads files.

import { createReadStream } from 'node:fs';
import { posix } from 'node:path';
import * as vscode from 'vscode';
import { isMir } from './server';
import { withoutIcons } from './text';

const TESTS = '**/*.mir';
// lit keeps what tests read in Inputs, and what they write in Output.
const NOT_TESTS = /(?:^|\/)(?:Inputs|Output|node_modules)\//;
const KEYWORD = 'RUN:';
const FILES_AT_ONCE = 32;

export class TestTree {
  private readonly files = new Map<string, vscode.TestItem>();
  private discovery: Promise<void> | undefined;
  private readonly listeners: vscode.Disposable[];

  constructor(private readonly controller: vscode.TestController) {
    // An LLVM checkout has thousands, so they are looked for only when the Test Explorer needs them.
    controller.resolveHandler = () => this.discovered();
    controller.refreshHandler = () => (this.discovery = this.discover());
    const watcher = vscode.workspace.createFileSystemWatcher(TESTS);
    const reread = (uri: vscode.Uri) => this.discovery && this.read(uri);
    this.listeners = [
      watcher,
      watcher.onDidCreate(reread),
      watcher.onDidChange(reread),
      watcher.onDidDelete((uri) => this.remove(uri)),
      vscode.workspace.onDidChangeWorkspaceFolders(() => (this.discovery &&= this.discover())),
      vscode.workspace.onDidOpenTextDocument((document) => this.note(document)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.note(document)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.files.has(uri.toString()) && this.read(uri)),
    ];
    for (const document of vscode.workspace.textDocuments) this.note(document);
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
  }

  discovered(): Promise<void> {
    return (this.discovery ??= this.discover());
  }

  isFile(item: vscode.TestItem): boolean {
    return this.files.has(item.id);
  }

  add(uri: vscode.Uri): vscode.TestItem {
    const item = this.itemAt(uri);
    this.files.set(item.id, item);
    return item;
  }

  private async discover(): Promise<void> {
    const uris = await vscode.workspace.findFiles(TESTS);
    const known = [...this.files.values()].flatMap(({ uri }) => uri ?? []);
    const queue = new Map([...known, ...uris].map((uri) => [uri.toString(), uri])).values();
    const work = async () => {
      for (const uri of queue) await this.read(uri);
    };
    await Promise.all(Array.from({ length: FILES_AT_ONCE }, work));
  }

  /** An open file counts as it is in the editor. */
  private async read(uri: vscode.Uri): Promise<void> {
    const isTest = canBeTest(uri) && (await hasRunLine(uri.fsPath));
    const open = vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
    if (open && isMir(open)) this.note(open);
    else if (isTest) this.add(uri);
    else this.remove(uri);
  }

  private note(document: vscode.TextDocument): void {
    if (!isMir(document)) return;
    const offset = document.getText().indexOf(KEYWORD);
    if (offset < 0) return this.remove(document.uri);
    const item = this.add(document.uri);
    const { range } = document.lineAt(document.positionAt(offset));
    if (!item.range?.isEqual(range)) item.range = range;
  }

  private remove(uri: vscode.Uri): void {
    let item = this.files.get(uri.toString());
    this.files.delete(uri.toString());
    while (item?.children.size === 0) {
      const { parent, id } = item;
      (parent?.children ?? this.controller.items).delete(id);
      item = parent;
    }
  }

  private itemAt(uri: vscode.Uri): vscode.TestItem {
    const root = vscode.workspace.getWorkspaceFolder(uri);
    const isRoot = (each: vscode.Uri) => each.path.replace(/\/$/, '') === root?.uri.path.replace(/\/$/, '');
    const above = vscode.Uri.joinPath(uri, '..');
    const isOnlyRoot = isRoot(above) && vscode.workspace.workspaceFolders?.length === 1;
    const siblings = !root || isRoot(uri) || isOnlyRoot ? this.controller.items : this.itemAt(above).children;
    let item = siblings.get(uri.toString());
    if (!item) {
      item = this.controller.createTestItem(uri.toString(), withoutIcons(posix.basename(uri.path)), uri);
      item.sortText = item.label;
      siblings.add(item);
    }
    return item;
  }
}

function canBeTest(uri: vscode.Uri): boolean {
  const isInWorkspace = uri.scheme === 'file' && vscode.workspace.getWorkspaceFolder(uri) !== undefined;
  return isInWorkspace && !NOT_TESTS.test(vscode.workspace.asRelativePath(uri, false));
}

/** It stops at the first, which is nearly always in the first lines. */
async function hasRunLine(path: string): Promise<boolean> {
  let seen = '';
  try {
    for await (const piece of createReadStream(path, { encoding: 'latin1', highWaterMark: 16_384 })) {
      seen = seen.slice(-KEYWORD.length) + String(piece);
      if (seen.includes(KEYWORD)) return true;
    }
  } catch {
    // What cannot be read cannot be run.
  }
  return false;
}
