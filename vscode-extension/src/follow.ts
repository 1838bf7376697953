import * as vscode from 'vscode';
import type { Server } from './server';

const PAUSE_MS = 100;

/** Calls `update` now, and after whatever may change the server's answers at the cursor. Calls never overlap. */
export function follow(server: Server, update: () => Promise<void>): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  let state: 'idle' | 'due' | 'disposed' = 'idle';
  let running = Promise.resolve();

  function run() {
    if (state !== 'idle') return;
    state = 'due';
    running = running.then(() => {
      if (state === 'disposed') return;
      state = 'idle';
      return update();
    });
  }

  function soon() {
    clearTimeout(timer);
    timer = setTimeout(run, PAUSE_MS);
  }

  function soonIfActive(uris: readonly vscode.Uri[]) {
    const active = vscode.window.activeTextEditor?.document.uri.toString();
    if (uris.some((uri) => uri.toString() === active)) soon();
  }

  run();
  return vscode.Disposable.from(
    server.onDidChangeState(soon),
    vscode.window.onDidChangeActiveTextEditor(soon),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => soonIfActive([textEditor.document.uri])),
    vscode.workspace.onDidChangeTextDocument(({ document }) => soonIfActive([document.uri])),
    // A change of language is reported as an opening.
    vscode.workspace.onDidOpenTextDocument(({ uri }) => soonIfActive([uri])),
    // New diagnostics are the sign that the server has taken in new settings or a new target.
    vscode.languages.onDidChangeDiagnostics(({ uris }) => soonIfActive(uris)),
    { dispose: () => (state = 'disposed') },
  );
}
