// What can be asked of a pass log, from the Pipeline view or at the cursor.

import * as vscode from 'vscode';
import type { ControlFlowPanel } from '../control-flow';
import { cursorOf, type Place, tabOf } from '../place';
import { cancellably } from '../progress';
import type { Reports } from '../reports';
import { isLog, LOG_LANGUAGE, type Server } from '../server';
import { withoutLinks } from '../text';
import type { PipelineView } from './pipeline-view';
import { LineItem, PassItem } from './tree';

interface Chosen extends Place {
  /** A pass that `-print-changed` omits has no dump that a position could be in. */
  pass?: string;
}

export class LogCommands {
  readonly byName: Record<string, (given: unknown) => unknown> = {
    'mirls.log.showPipeline': () => this.pipeline.show(),
    'mirls.log.hideUnchanged': () => this.pipeline.hideUnchanged(true),
    'mirls.log.showUnchanged': () => this.pipeline.hideUnchanged(false),
    'mirls.log.reveal': (given) => this.reveal(this.chosen(given)),
    'mirls.log.controlFlow': (given) => this.controlFlow.show(this.chosen(given)),
    'mirls.log.diff': (given) => this.diff(this.chosen(given)),
    'mirls.log.diffByMeaning': (given) => this.diffByMeaning(this.chosen(given)),
    'mirls.log.openAsMir': (given) => this.openAsMir(this.chosen(given)),
    'mirls.log.makeTest': (given) => this.makeTest(this.chosen(given)),
    'mirls.log.find': () => this.find(),
    'mirls.log.follow': (given) => this.follow(given),
  };

  private lastDiff: Chosen | undefined;

  constructor(
    private readonly server: Server,
    private readonly pipeline: PipelineView,
    private readonly controlFlow: ControlFlowPanel,
    private readonly reports: Reports,
  ) {}

  private log(): vscode.TextDocument {
    if (!this.pipeline.log) throw new Error('Open a pass log first, such as that of llc -print-after-all.');
    return this.pipeline.log;
  }

  /** The item that was clicked, the cursor in the log, the diff that has the focus, or the view's selection. */
  private chosen(given: unknown): Chosen {
    const document = this.log();
    if (given instanceof LineItem) return { document, position: { line: given.line.line - 1, character: 0 } };
    const editor = vscode.window.activeTextEditor;
    if (!(given instanceof PassItem) && editor?.document.languageId === LOG_LANGUAGE) {
      if (isLog(editor.document)) return cursorOf(editor);
      if (this.lastDiff?.document === document) return this.lastDiff;
    }
    const item = given instanceof PassItem ? given : this.pipeline.selected;
    if (!item) return { document, position: { line: 0, character: 0 } };
    return { document, position: item.pass.range.start, pass: String(item.pass.dump) };
  }

  private async reveal({ document, position: { line }, pass }: Chosen): Promise<void> {
    const selection = new vscode.Range(line, 0, line, 0);
    const viewColumn = tabOf(document)?.group.viewColumn;
    const editor = await vscode.window.showTextDocument(document, {
      viewColumn,
      selection,
      preserveFocus: true,
    });
    const { AtTop, InCenterIfOutsideViewport } = vscode.TextEditorRevealType;
    editor.revealRange(selection, pass ? AtTop : InCenterIfOutsideViewport);
  }

  private async diff(chosen: Chosen): Promise<void> {
    const { document, ...where } = chosen;
    const { before, after, ...diff } = await this.server.askAbout('mirls.diffPass', document.uri, where);
    const tab = tabOf(document);
    const options = { viewColumn: tab?.group.viewColumn, preserveFocus: true };
    // One preview takes the place of another, and the log must stay open.
    if (tab?.isPreview) await vscode.window.showTextDocument(document, { ...options, preview: false });
    const title = `${after.label.replace(/^after /, '')} on ${diff.function || 'the function'}`;
    const sides = [before, after].map(({ label, text }) => this.reports.add(`${label}.mirlog`, text));
    await vscode.commands.executeCommand('vscode.diff', ...sides, title, { ...options, preview: true });
    this.controlFlow.moveTo((this.lastDiff = chosen));
  }

  private async diffByMeaning({ document, ...where }: Chosen): Promise<void> {
    const { after, changes } = await this.server.askAbout('mirls.diffPass', document.uri, where);
    if (changes) await this.reports.show(after.label, changes);
    else void vscode.window.showInformationMessage(withoutLinks(`It means the same ${after.label}.`));
  }

  private async openAsMir({ document, ...where }: Chosen): Promise<void> {
    await openUntitled((await this.server.askAbout('mirls.showPass', document.uri, where)).text);
  }

  private async makeTest({ document, ...where }: Chosen): Promise<void> {
    const made = await cancellably('Making a test', (token) =>
      this.server.askAbout('mirls.makeTest', document.uri, { ...where, quiet: true }, token),
    );
    if (!made) return;
    await openUntitled(made.text);
    const summary = withoutLinks(made.summary);
    if (made.verdict === 'same') return void vscode.window.showInformationMessage(summary);
    void vscode.window
      .showWarningMessage(summary, ...(made.differences ? ['Show Differences'] : []))
      .then((choice) =>
        choice ? this.reports.show('from the log to the test', made.differences) : undefined,
      );
  }

  private async find(): Promise<void> {
    const { uri } = this.log();
    const prompt = 'List the passes that introduce this text';
    const text = await vscode.window.showInputBox({ prompt, value: atCursor(/[\w%$@.-]+/) });
    if (text) await this.pipeline.show(await this.server.askAbout('mirls.findInPasses', uri, { text }));
  }

  /** From the editor's menu, which gives a URI, the register at the cursor needs no question. */
  private async follow(given: unknown): Promise<void> {
    const { document, position } = this.chosen(undefined);
    const value = atCursor(/%\d+|\$[a-z]\w*/);
    const prompt = 'The register to follow through the passes, such as %12';
    const register =
      value && given instanceof vscode.Uri ? value : await vscode.window.showInputBox({ prompt, value });
    if (!register) return;
    const story = await this.server.askAbout('mirls.followRegister', document.uri, { register, position });
    await this.pipeline.show(story);
  }
}

function atCursor(word: RegExp): string | undefined {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return undefined;
  const { document, selection } = editor;
  const isSelected = !selection.isEmpty && selection.isSingleLine;
  const range = isSelected ? selection : document.getWordRangeAtPosition(selection.active, word);
  return range && document.getText(range);
}

async function openUntitled(content: string): Promise<void> {
  const document = await vscode.workspace.openTextDocument({ language: 'llvm-mir', content });
  await vscode.window.showTextDocument(document, { preview: false });
}
