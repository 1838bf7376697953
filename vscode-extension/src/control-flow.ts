// The extension's half of the control-flow panel. The page that draws it is in panel/.

import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { follow } from './follow';
import type { Graph } from './messages';
import type { FromPage, Place, ToPage } from './panel-messages';
import { cursorOf, type Place as Cursor, tabOf } from './place';
import { activeMirEditor, type Server } from './server';
import { messageOf } from './text';

const NO_FUNCTION = 'Put the cursor in a function. The file needs a known target, too.';

export class ControlFlowPanel {
  private panel: vscode.WebviewPanel | undefined;
  /** In the last MIR editor to have the focus, which a click in the panel takes away. */
  private cursor: Cursor | undefined;
  private drawn: { graph: Graph; document: vscode.TextDocument; key: string } | undefined;
  private following: vscode.Disposable | undefined;
  /** The editor's cursor when `moveTo` overruled it. */
  private overruled: Cursor | undefined;

  constructor(
    private readonly server: Server,
    private readonly extensionUri: vscode.Uri,
  ) {}

  show(cursor: Cursor): void {
    this.moveTo(cursor);
    if (this.panel) return this.panel.reveal(undefined, true);
    const assets = vscode.Uri.joinPath(this.extensionUri, 'dist', 'panel');
    const panel = vscode.window.createWebviewPanel(
      'mirls.controlFlow',
      'Control Flow',
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, enableForms: false, localResourceRoots: [assets] },
    );
    panel.webview.onDidReceiveMessage((message: FromPage) => {
      if (message.type === 'reveal') return this.reveal(message.place);
      // The page is loaded anew, and empty, each time that its tab comes to the front.
      this.drawn = undefined;
      this.followAnew();
    });
    panel.onDidDispose(() => {
      this.following?.dispose();
      this.panel = this.drawn = this.cursor = this.following = undefined;
    });
    panel.webview.html = page(panel.webview, assets);
    this.panel = panel;
  }

  dispose(): void {
    this.panel?.dispose();
  }

  /** It holds until the editor's own cursor moves. */
  moveTo(cursor: Cursor): void {
    this.cursor = cursor;
    this.overruled = activeCursor();
    if (this.following) this.followAnew();
  }

  private followAnew(): void {
    this.following?.dispose();
    this.following = follow(this.server, () => this.update());
  }

  private async update(): Promise<void> {
    const active = activeCursor();
    if (active && !isSame(active, this.overruled)) [this.cursor, this.overruled] = [active, undefined];
    if (!this.panel?.visible) return;
    if (!this.cursor || this.cursor.document.isClosed) {
      return this.notice('Open a MIR file to see its control flow.');
    }
    const { document, position } = this.cursor;
    try {
      const here = await this.server.askAbout('mirls.controlFlowGraph', document.uri, { position });
      const graph = here ?? (await this.lastOrFirstGraph(document));
      if (graph?.blocks.length) this.draw(graph, document, here ? placeAt(here, position.line) : undefined);
      else this.notice(graph ? `${graph.function} has no blocks.` : NO_FUNCTION);
    } catch (problem) {
      this.notice(messageOf(problem));
    }
  }

  /** For a cursor in the RUN lines or the IR. With no position, the server takes the first function. */
  private lastOrFirstGraph(document: vscode.TextDocument): Promise<Graph | null> {
    const last = this.drawn?.document === document ? this.drawn.graph : undefined;
    const position = last?.blocks[0]?.range.start;
    return this.server.askAbout('mirls.controlFlowGraph', document.uri, { position });
  }

  private draw(graph: Graph, document: vscode.TextDocument, cursor: Place | undefined): void {
    const key = JSON.stringify(graph);
    this.post(key === this.drawn?.key ? { type: 'cursor', cursor } : { type: 'graph', graph, cursor });
    this.drawn = { graph, document, key };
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
    const { document } = this.drawn;
    const viewColumn = tabOf(document)?.group.viewColumn ?? vscode.ViewColumn.One;
    const selection = new vscode.Range(line, character, line, character);
    await vscode.window.showTextDocument(document, { viewColumn, selection });
  }
}

function activeCursor(): Cursor | undefined {
  const editor = activeMirEditor();
  return editor && cursorOf(editor);
}

function isSame(one: Cursor, other: Cursor | undefined): boolean {
  return one.document === other?.document && isDeepStrictEqual(one.position, other.position);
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
