// Puts a line that has just been typed at its margin, where the indentation rules in language/ cannot.
//
// Those rules act with the key itself, but only by lining a line up with one above it. VS Code finds that line
// with outside-body.json's patterns, even in a body, so a marker would line up with the last label.

import * as vscode from 'vscode';

const JUST_TYPED = /^(?:\s+(?:---|\.\.\.)|bb\.\d)$/;

/** The indentation that the line must have, if it has another. */
function marginOf(line: string): string | undefined {
  if (/^\s+(?:---|\.\.\.)$/.test(line)) return '';
  // A body's first label has no other to line up with.
  return /^bb\.\d/.test(line) ? '  ' : undefined;
}

export function keepMargins(): vscode.Disposable {
  const waiting = new WeakMap<vscode.TextDocument, number[]>();

  return vscode.workspace.onDidChangeTextDocument(({ document, contentChanges, reason }) => {
    const editor = vscode.window.activeTextEditor;
    if (document.languageId !== 'llvm-mir' || editor?.document !== document || reason) {
      return void waiting.delete(document);
    }
    let lines = waiting.get(document) ?? [];
    for (const { range, text } of contentChanges) {
      const added = text.split('\n').length - 1 - (range.end.line - range.start.line);
      lines = lines.map((line) => (line > range.end.line ? line + added : line));
      if (
        contentChanges.length === 1 &&
        text.trim() &&
        added === 0 &&
        JUST_TYPED.test(document.lineAt(range.start.line).text)
      )
        lines.push(range.start.line);
    }
    const moves = [...new Set(lines)].flatMap((number) => {
      const line = number < document.lineCount ? document.lineAt(number) : undefined;
      const margin = line && marginOf(line.text);
      return line && margin !== undefined ? [{ line, margin }] : [];
    });
    // VS Code refuses an edit if a key has come in between. That key brings another try.
    waiting.set(
      document,
      moves.map(({ line }) => line.lineNumber),
    );
    if (moves.length === 0) return;
    void editor.edit(
      (edit) => {
        for (const { line, margin } of moves) {
          const { lineNumber, firstNonWhitespaceCharacterIndex } = line;
          edit.replace(new vscode.Range(lineNumber, 0, lineNumber, firstNonWhitespaceCharacterIndex), margin);
        }
      },
      { undoStopBefore: false, undoStopAfter: false },
    );
  });
}
