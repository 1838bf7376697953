// The extension's half of a panel that draws the function at the cursor. The pages are in panel/.

import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { follow } from './follow';
import type { Answer, Command } from './messages';
import type { FromPage, Notice, Position } from './panel-messages';
import { cursorOf, type Place as Cursor, tabOf } from './place';
import { activeMirEditor, type Server } from './server';
import { messageOf } from './text';

const NO_FUNCTION = 'Put the cursor in a function. The file needs a known target, too.';

export const INSTRUCTIONS_BUTTON =
  '<button id="detail" title="Show or hide the instructions">Instructions</button>';

export interface Page<C extends Command> {
  title: string;
  /** In panel/. */
  folder: string;
  command: C;
  /** Markup for the right of the header, and for what comes under it. */
  buttons: string;
  body: string;
}

export abstract class FunctionPanel<C extends Command> {
  private panel: vscode.WebviewPanel | undefined;
  /** In the last MIR editor to have the focus, which a click in the panel takes away. */
  private cursor: Cursor | undefined;
  /** Where the cursor last was in a function. */
  private inFunction: Cursor | undefined;
  private drawn: vscode.TextDocument | undefined;
  private following: vscode.Disposable | undefined;
  /** The editor's cursor when `moveTo` overruled it. */
  private overruled: Cursor | undefined;

  protected abstract readonly page: Page<C>;

  constructor(
    private readonly server: Server,
    private readonly extensionUri: vscode.Uri,
  ) {}

  /** The message for the page. There is no `position` if the cursor is outside that function. */
  protected abstract news(
    answer: NonNullable<Answer<C>>,
    position: Position | undefined,
    isPageEmpty: boolean,
  ): { type: string };

  show(cursor: Cursor): void {
    this.moveTo(cursor);
    if (this.panel) return this.panel.reveal(undefined, true);
    const assets = vscode.Uri.joinPath(this.extensionUri, 'dist', 'panel', this.page.folder);
    const panel = vscode.window.createWebviewPanel(
      `mirls.${this.page.folder}`,
      this.page.title,
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, enableForms: false, localResourceRoots: [assets] },
    );
    panel.webview.onDidReceiveMessage((message: FromPage) => {
      if (message.type === 'reveal') return this.reveal(message.position);
      // The page is loaded anew, and empty, each time that its tab comes to the front.
      this.drawn = undefined;
      this.followAnew();
    });
    panel.onDidDispose(() => {
      this.following?.dispose();
      this.panel = this.drawn = this.cursor = this.inFunction = this.following = undefined;
    });
    panel.webview.html = markup(this.page, panel.webview, assets);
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
      return this.post(notice(`Open a MIR file to see its ${this.page.title.toLowerCase()}.`));
    }
    const { document, position } = this.cursor;
    const ask = (at?: Position) => this.server.askAbout(this.page.command, document.uri, { position: at });
    try {
      const here = await ask(position);
      if (here) this.inFunction = { document, position };
      // For a cursor in the RUN lines or the IR. With no position, the server takes the first function.
      const last = this.inFunction?.document === document ? this.inFunction.position : undefined;
      const answer = here ?? (last && (await ask(last))) ?? (await ask());
      if (!answer) return this.post(notice(NO_FUNCTION));
      this.post(this.news(answer, here ? position : undefined, this.drawn !== document), document);
    } catch (problem) {
      this.post(notice(messageOf(problem)));
    }
  }

  private post(message: { type: string }, document?: vscode.TextDocument): void {
    this.drawn = message.type === 'notice' ? undefined : document;
    void this.panel?.webview.postMessage(message);
  }

  private async reveal({ line, character }: Position): Promise<void> {
    if (!this.drawn) return;
    const viewColumn = tabOf(this.drawn)?.group.viewColumn ?? vscode.ViewColumn.One;
    const selection = new vscode.Range(line, character, line, character);
    await vscode.window.showTextDocument(this.drawn, { viewColumn, selection });
  }
}

export function notice(text: string): Notice {
  return { type: 'notice', text };
}

function activeCursor(): Cursor | undefined {
  const editor = activeMirEditor();
  return editor && cursorOf(editor);
}

function isSame(one: Cursor, other: Cursor | undefined): boolean {
  return one.document === other?.document && isDeepStrictEqual(one.position, other.position);
}

/** Holds nothing of the user's file: that arrives in messages, and is set as text. */
function markup({ buttons, body }: Page<Command>, webview: vscode.Webview, assets: vscode.Uri): string {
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
    <header><h1 id="name"></h1><span id="summary"></span>${buttons}</header>
    <p id="notice" role="status"></p>
    ${body}
    <script nonce="${nonce}" src="${asset('main.js')}"></script>
  </body>
</html>`;
}
