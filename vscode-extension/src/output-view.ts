// What the passes make of one function, as a diff that follows edits. Only `show` makes one that runs llc.

import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { Answer } from './messages';
import type { Place } from './place';
import { cancellably } from './progress';
import type { Server } from './server';
import { messageOf, withoutIcons } from './text';

type Output = Answer<'mirls.showOutput'>;

const SCHEME = 'mirls-output';
const PAUSE_MS = 400;
const ENDED = '# This view has ended. Choose Show output to run llc again.\n';

interface View extends Place {
  before: vscode.Uri;
  after: vscode.Uri;
  /** Each side is the last that llc gave. */
  output: Output;
  /** Of the document, when llc was last started. */
  version: number;
}

export class OutputView {
  private view: View | undefined;
  private timer: NodeJS.Timeout | undefined;
  private running = new vscode.CancellationTokenSource();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly faded = vscode.window.createTextEditorDecorationType({ opacity: '0.5' });
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: this.changed.event,
      provideTextDocumentContent: (uri) => this.textOf(uri),
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document === this.view?.document) this.updateSoon();
      else if (document.uri.scheme === SCHEME) this.fadeIfStale();
    }),
    vscode.window.onDidChangeVisibleTextEditors(() => this.fadeIfStale()),
    vscode.window.tabGroups.onDidChangeTabs(() => this.updateSoon()),
  );

  constructor(private readonly server: Server) {}

  dispose(): void {
    this.end();
    this.listeners.dispose();
    this.faded.dispose();
  }

  async show(place: Place): Promise<void> {
    const { document, position } = place;
    const runLine = await this.chooseRunLine(place);
    if (runLine === undefined) return;
    const { version } = document;
    const output = await cancellably('Running llc', (token) =>
      this.server.askAbout('mirls.showOutput', document.uri, { position, runLine, quiet: true }, token),
    );
    if (!output) return;
    const earlier = tabsOf();
    const query = randomUUID();
    const side = (name: string) => vscode.Uri.from({ scheme: SCHEME, path: `/${name}.mir`, query });
    const view = { ...place, output, version, before: side('input'), after: side('output') };
    this.end();
    this.view = view;
    const source = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
    const beside = earlier.find(({ group }) => group.viewColumn !== source?.viewColumn)?.group.viewColumn;
    const options = { viewColumn: beside ?? vscode.ViewColumn.Beside, preserveFocus: true, preview: false };
    const title = `Output of ${withoutIcons(output.function)}`;
    await vscode.commands.executeCommand('vscode.diff', view.before, view.after, title, options);
    const current = tabsOf(view);
    await vscode.window.tabGroups.close(
      tabsOf().filter((tab) => !current.includes(tab)),
      true,
    );
  }

  /** The one at the cursor, or the only one, needs no question. */
  private async chooseRunLine({ document, position }: Place): Promise<number | undefined> {
    const lines = await this.server.askAbout('mirls.listRunLines', document.uri);
    const here = lines.findIndex(
      ({ range }) => range.start.line <= position.line && position.line <= range.end.line,
    );
    if (here >= 0 || lines.length < 2) return Math.max(here, 0);
    const items = lines.map(({ range, title }, index) => ({
      label: withoutIcons(title),
      description: `line ${range.start.line + 1}`,
      index,
    }));
    if (this.view?.document === document) items.unshift(...items.splice(this.view.output.runLine, 1));
    return (await vscode.window.showQuickPick(items, { placeHolder: 'Which RUN line?' }))?.index;
  }

  private end(): void {
    clearTimeout(this.timer);
    this.running.cancel();
    this.view = undefined;
  }

  private updateSoon(): void {
    clearTimeout(this.timer);
    if (this.view) this.timer = setTimeout(() => void this.update(), PAUSE_MS);
  }

  /** A tab that is behind another waits until it comes to the front. */
  private async update(): Promise<void> {
    const view = this.view;
    if (!view) return;
    const { document, position, output } = view;
    const tabs = tabsOf(view);
    if (!tabs.length || document.isClosed) return this.running.cancel();
    if (view.version === document.version || !tabs.some((tab) => tab.isActive)) return;
    view.version = document.version;
    this.running.cancel();
    const { token } = (this.running = new vscode.CancellationTokenSource());
    const { runLine, following } = output;
    // If the function has been renamed, the cursor is in it.
    const cursor = vscode.window.visibleTextEditors.find((each) => each.document === document)?.selection
      .active;
    const at = cursor ? { line: cursor.line, character: cursor.character } : position;
    const request = { position: at, function: output.function, runLine, following, quiet: true };
    const next = await this.server
      .askAbout('mirls.showOutput', document.uri, request, token)
      .catch((problem: unknown) => ({ ...output, problem: messageOf(problem) }));
    if (token.isCancellationRequested) return;
    // The input of one text beside the output of another would show changes that no pass has made.
    view.output = next.problem && output.after ? { ...output, problem: next.problem } : next;
    this.changed.fire(view.before);
    this.changed.fire(view.after);
  }

  private textOf(uri: vscode.Uri): string {
    if (uri.query !== this.view?.after.query) return ENDED;
    const { title, before, after, problem } = this.view.output;
    // On both sides, the notice is no part of the difference.
    const notice = problem ? commented(`${after ? 'Out of date' : 'No output'}: ${problem}`) : '';
    const code = uri.path === this.view.before.path ? before : (after ?? before);
    return commented(`llc ${title}`) + notice + (code ?? '');
  }

  private fadeIfStale(): void {
    const view = this.view;
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      if (document.uri.toString() !== view?.after.toString()) continue;
      const text = document.getText();
      const [start, end] = [document.positionAt(text.search(/^(?!#)/m)), document.positionAt(text.length)];
      editor.setDecorations(this.faded, view.output.problem ? [new vscode.Range(start, end)] : []);
    }
  }
}

/** Those of that view, or of any. */
function tabsOf(view?: View): vscode.Tab[] {
  const isOurs = ({ scheme, query }: vscode.Uri) =>
    scheme === SCHEME && (!view || query === view.after.query);
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(({ input }) => input instanceof vscode.TabInputTextDiff && isOurs(input.modified));
}

/** In lines short enough for half a window. */
function commented(words: string): string {
  return (words.match(/\S.{0,59}(?=\s|$)|\S+/g) ?? []).map((line) => `# ${line}\n`).join('');
}
