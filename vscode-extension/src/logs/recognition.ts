// Gives pass logs their language, since no file name tells them.

import * as vscode from 'vscode';
import { LOG_LANGUAGE } from '../server';
import { HEAD_LINES, isPassLog } from './signs';

const CANDIDATES = ['file', 'untitled'].flatMap((scheme) =>
  ['plaintext', 'log'].map((language) => ({ scheme, language })),
);

export function recognizeLogs(): vscode.Disposable {
  /** A change of language keeps the document, so one that the user changes back is left alone. */
  const taken = new WeakSet<vscode.TextDocument>();

  function consider(document: vscode.TextDocument) {
    if (document.languageId === LOG_LANGUAGE) taken.add(document);
    if (taken.has(document) || !vscode.languages.match(CANDIDATES, document)) return;
    if (!vscode.workspace.getConfiguration('mirls', document).get('recognizeLogs')) return;
    if (isPassLog(document.getText(new vscode.Range(0, 0, HEAD_LINES, 0)), () => document.getText())) {
      taken.add(document);
      void vscode.languages.setTextDocumentLanguage(document, LOG_LANGUAGE);
    }
  }

  vscode.workspace.textDocuments.forEach(consider);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(consider),
    // A paste or a reload, and not each key.
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.some(({ text }) => text.trim().includes('\n'))) consider(document);
    }),
  );
}
