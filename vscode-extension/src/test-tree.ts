// The workspace's tests, by folder. Finding them only reads files.

import { open } from 'node:fs/promises';
import { posix } from 'node:path';
import * as vscode from 'vscode';
import { isMir } from './server';
import { withoutIcons } from './text';

const TESTS = '**/*.mir';
// lit keeps what tests read in Inputs, and what they write in Output.
const NOT_TESTS = /(?:^|\/)(?:Inputs|Output|node_modules)\//;
const KEYWORD = 'RUN:';
const HEAD_BYTES = 4096;
const FILES_AT_ONCE = 32;

export class TestTree {
  private readonly files = new Map<string, vscode.TestItem>();
  private readonly folders = new Map<string, vscode.TestItem>();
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
    return this.itemAt(uri, this.files);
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
    const isTest = canBeTest(uri) && (await hasRunLine(uri.fsPath).catch(() => false));
    const document = vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
    if (document && isMir(document)) this.note(document);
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
    while (item?.children.size === 0) {
      const { parent, id } = item;
      for (const items of [parent?.children ?? this.controller.items, this.files, this.folders])
        items.delete(id);
      item = parent;
    }
  }

  /** It is made if need be, with the folders above it. */
  private itemAt(uri: vscode.Uri, known: Map<string, vscode.TestItem>): vscode.TestItem {
    let item = known.get(uri.toString());
    if (item) return item;
    item = this.controller.createTestItem(uri.toString(), withoutIcons(posix.basename(uri.path)), uri);
    item.sortText = `${known === this.folders ? 0 : 1}${item.label}`;
    known.set(item.id, item);
    const root = vscode.workspace.getWorkspaceFolder(uri)?.uri.path.replace(/\/$/, '');
    const above = vscode.Uri.joinPath(uri, '..');
    const isTop =
      !root || root === uri.path || (root === above.path && vscode.workspace.workspaceFolders?.length === 1);
    (isTop ? this.controller.items : this.itemAt(above, this.folders).children).add(item);
    return item;
  }
}

function canBeTest(uri: vscode.Uri): boolean {
  const root = uri.scheme === 'file' ? vscode.workspace.getWorkspaceFolder(uri) : undefined;
  return root !== undefined && !NOT_TESTS.test(uri.path.slice(root.uri.path.length));
}

/** There is nearly always one in the first lines, so the rest is seldom read. */
async function hasRunLine(path: string): Promise<boolean> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES, 0);
    return (
      buffer.includes(KEYWORD) || (bytesRead === HEAD_BYTES && (await file.readFile()).includes(KEYWORD))
    );
  } finally {
    await file.close();
  }
}
