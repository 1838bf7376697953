// The extension's half of the control-flow panel. The page that draws it is in panel/.

import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { follow } from './follow';
import type { Graph } from './messages';
import type { FromPage, Place, ToPage } from './panel-messages';
import { activeMirEditor, type Server } from './server';
import { messageOf } from './text';

const NO_FUNCTION = 'Put the cursor in a function. The file needs a known target, too.';

export class ControlFlowPanel {
  private panel: vscode.WebviewPanel | undefined;
  /** The last MIR editor to have the focus, which a click in the panel takes away. */
  private editor: vscode.TextEditor | undefined;
  private drawn: { graph: Graph; editor: vscode.TextEditor; key: string } | undefined;

  constructor(
    private readonly server: Server,
    private readonly extensionUri: vscode.Uri,
  ) {}

  show(editor: vscode.TextEditor): void {
    this.editor = editor;
    if (this.panel) return this.panel.reveal(undefined, true);
    const assets = vscode.Uri.joinPath(this.extensionUri, 'dist', 'panel');
    const panel = vscode.window.createWebviewPanel(
      'mirls.controlFlow',
      'Control Flow',
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, enableForms: false, localResourceRoots: [assets] },
    );
    let following: vscode.Disposable | undefined;
    panel.webview.onDidReceiveMessage((message: FromPage) => {
      if (message.type === 'reveal') return this.reveal(message.place);
      // The page is loaded anew, and empty, each time that its tab comes to the front.
      this.drawn = undefined;
      following?.dispose();
      following = follow(this.server, () => this.update());
    });
    panel.onDidDispose(() => {
      following?.dispose();
      this.panel = this.drawn = this.editor = undefined;
    });
    panel.webview.html = page(panel.webview, assets);
    this.panel = panel;
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private async update(): Promise<void> {
    const editor = (this.editor = activeMirEditor() ?? this.editor);
    if (!this.panel?.visible) return;
    if (!editor || editor.document.isClosed) return this.notice('Open a MIR file to see its control flow.');
    try {
      const here = await this.server.ask('mirls.controlFlowGraph', editor);
      const graph = here ?? (await this.lastOrFirstGraph(editor));
      const cursor = here ? placeAt(here, editor.selection.active.line) : undefined;
      if (graph?.blocks.length) this.draw(graph, editor, cursor);
      else this.notice(graph ? `${graph.function} has no blocks.` : NO_FUNCTION);
    } catch (problem) {
      this.notice(messageOf(problem));
    }
  }

  /** For a cursor in the RUN lines or the IR. With no position, the server takes the first function. */
  private lastOrFirstGraph(editor: vscode.TextEditor): Promise<Graph | null> {
    const last = this.drawn?.editor.document === editor.document ? this.drawn.graph : undefined;
    return this.server.ask('mirls.controlFlowGraph', editor, { position: last?.blocks[0]?.range.start });
  }

  private draw(graph: Graph, editor: vscode.TextEditor, cursor: Place | undefined): void {
    const key = JSON.stringify(graph);
    this.post(key === this.drawn?.key ? { type: 'cursor', cursor } : { type: 'graph', graph, cursor });
    this.drawn = { graph, editor, key };
  }

  private notice(text: string): void {
    this.drawn = undefined;
    this.post({ type: 'notice', text });
  }

  private post(message: ToPage): void {
    void this.panel?.webview.postMessage(message);
  }

  private async reveal(place: Place): Promise<void> {
    const block = this.drawn?.graph.blocks[place.block];
    if (!this.drawn || !block) return;
    const { line, character } = (block.instructions[place.instruction ?? -1] ?? block).range.start;
    const { document, viewColumn } = this.drawn.editor;
    const selection = new vscode.Range(line, character, line, character);
    await vscode.window.showTextDocument(document, { viewColumn, selection });
  }
}

function placeAt(graph: Graph, line: number): Place | undefined {
  const block = graph.blocks.findLastIndex(({ range }) => range.start.line <= line);
  const instruction = graph.blocks[block]?.instructions.findIndex(({ range }) => range.start.line === line);
  if (instruction === undefined) return undefined;
  return instruction < 0 ? { block } : { block, instruction };
}

/** Holds nothing of the user's file: that arrives in messages, and is set as text. */
function page(webview: vscode.Webview, assets: vscode.Uri): string {
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const nonce = randomUUID();
  const policy = `default-src 'none'; base-uri 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'`;
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${asset('style.css')}">
  </head>
  <body>
    <header>
      <h1 id="name"></h1>
      <span id="summary"></span>
      <button id="detail" title="Show or hide the instructions">Instructions</button>
      <button id="zoom-out" title="Zoom out" aria-label="Zoom out">−</button>
      <button id="zoom-in" title="Zoom in" aria-label="Zoom in">+</button>
      <button id="fit" title="Show the whole graph">Fit</button>
    </header>
    <p id="notice" role="status"></p>
    <main id="viewport"><div id="frame"><div id="drawing"></div></div></main>
    <script nonce="${nonce}" src="${asset('main.js')}"></script>
  </body>
</html>`;
}
