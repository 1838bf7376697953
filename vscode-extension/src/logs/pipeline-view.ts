// The Pipeline view. It stays with the last log that had the focus, and asks for nothing while it is hidden.

import * as vscode from 'vscode';
import { follow } from '../follow';
import type { Passes } from '../messages';
import { isLog, type Server } from '../server';
import { messageOf } from '../text';
import { colourItems, type FunctionItem, type Item, itemsOf, LineItem, PassItem } from './tree';

const VIEW = 'mirls.pipeline';

export class PipelineView {
  log: vscode.TextDocument | undefined;
  private all: Passes | undefined;
  /** An answer of Find or Follow, which takes the place of the list until the log changes. */
  private answer: Passes | undefined;
  private hidesUnchanged = false;
  private isStale = true;
  private items: FunctionItem[] = [];
  private waiting = new vscode.CancellationTokenSource();
  private following: vscode.Disposable | undefined;
  private readonly changed = new vscode.EventEmitter<undefined>();
  private readonly view = vscode.window.createTreeView<Item>(VIEW, {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: this.changed.event,
      getTreeItem: (item) => item,
      getChildren: (item) => item?.children ?? this.items,
      getParent: (item) => item.parent,
    },
  });
  private readonly listeners: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.listeners = vscode.Disposable.from(
      this.view,
      colourItems(),
      this.view.onDidChangeVisibility(() => this.followIfVisible()),
      vscode.window.onDidChangeActiveTextEditor(() => this.chooseLog()),
      vscode.workspace.onDidOpenTextDocument(() => this.chooseLog()),
      vscode.workspace.onDidCloseTextDocument(
        (document) => document === this.log && this.chooseLog(document),
      ),
      vscode.languages.onDidChangeDiagnostics(({ uris }) => {
        if (uris.some((uri) => uri.toString() === this.log?.uri.toString())) this.renew();
      }),
      server.onDidChangeState(() => this.renew()),
    );
    this.chooseLog();
  }

  dispose(): void {
    this.waiting.cancel();
    this.following?.dispose();
    this.listeners.dispose();
  }

  get selected(): PassItem | undefined {
    const [item] = this.view.selection;
    return item instanceof LineItem ? item.parent : item instanceof PassItem ? item : undefined;
  }

  /** With no answer, all the passes. */
  async show(answer?: Passes): Promise<void> {
    this.answer = answer;
    this.draw();
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  hideUnchanged(hides: boolean): void {
    this.hidesUnchanged = hides;
    this.draw();
  }

  /** A document whose language changes is closed and opened again, and stays the same object. */
  private chooseLog(closed?: vscode.TextDocument): void {
    const candidates = [
      vscode.window.activeTextEditor?.document,
      this.log,
      ...vscode.workspace.textDocuments,
    ];
    const log = candidates.find((each) => each && each !== closed && !each.isClosed && isLog(each));
    if (log === this.log) return;
    this.log = log;
    this.all = this.answer = undefined;
    this.waiting.cancel();
    void vscode.commands.executeCommand('setContext', 'mirls.hasLog', log !== undefined);
    this.draw();
    this.renew();
  }

  private renew(): void {
    this.isStale = true;
    this.followIfVisible();
  }

  private followIfVisible(): void {
    this.following?.dispose();
    this.following = this.view.visible ? follow(this.server, () => this.update()) : undefined;
  }

  private async update(): Promise<void> {
    const log = this.log;
    if (log && (this.isStale || log.version !== this.all?.version)) {
      this.isStale = false;
      this.waiting.cancel();
      const { token } = (this.waiting = new vscode.CancellationTokenSource());
      await this.list(log, false, token);
      if (this.all?.summary === null && !token.isCancellationRequested) {
        void vscode.window.withProgress({ location: { viewId: VIEW } }, () => this.list(log, true, token));
      }
    }
    this.selectAtCursor();
  }

  private async list(
    log: vscode.TextDocument,
    wait: boolean,
    token: vscode.CancellationToken,
  ): Promise<void> {
    const all = await this.server
      .askAbout('mirls.listPasses', log.uri, { wait }, token)
      .catch((problem: unknown) => ({ version: log.version, summary: messageOf(problem), passes: [] }));
    if (token.isCancellationRequested) return;
    this.all = all;
    if (this.answer?.version !== all.version) this.answer = undefined;
    this.draw();
  }

  private draw(): void {
    const { answer, all, log } = this;
    const shown = answer?.passes ?? all?.passes.filter(({ changed }) => changed || !this.hidesUnchanged);
    this.items = itemsOf(`${log?.uri.toString()} ${answer?.summary}`, shown ?? []);
    this.view.description = log?.uri.path.split('/').at(-1);
    this.view.message = (answer ?? all)?.summary?.split('\n', 5).join(' ').replaceAll('`', '') ?? 'Checking…';
    const mode = answer ? 'answer' : this.hidesUnchanged ? 'changed' : 'all';
    void vscode.commands.executeCommand('setContext', 'mirls.pipelineMode', mode);
    this.changed.fire(undefined);
  }

  private selectAtCursor(): void {
    const editor = vscode.window.activeTextEditor;
    if (!editor || editor.document !== this.log || this.answer || !this.view.visible) return;
    const { line } = editor.selection.active;
    const item = this.items
      .flatMap(({ children }) => children)
      .find(({ pass: { range } }) => range.start.line <= line && line <= range.end.line);
    // It fails if the list has been replaced meanwhile.
    if (item && item.id !== this.selected?.id) this.view.reveal(item).then(undefined, () => undefined);
  }
}
