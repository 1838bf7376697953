// What VS Code needs added to the server's suggestions.
//
// The server's lists end at the first whole word, and rely on VS Code to close them there and to ask again.

import * as vscode from 'vscode';
import type { ProvideCompletionItemsSignature } from 'vscode-languageclient/node';

const SHOW_OPERANDS = { command: 'editor.action.triggerParameterHints', title: 'Show the operands' };

export class Completions implements vscode.Disposable {
  /** Where the last edit ended a word, until suggestions are asked for. */
  private typedTo: vscode.Position | undefined;
  private isAskedForByHand = false;
  private readonly listener = vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
    const change = contentChanges.at(-1);
    if (!change || document !== vscode.window.activeTextEditor?.document) return;
    this.typedTo = /[\w-]$/.test(change.text)
      ? change.range.start.translate(0, change.text.length)
      : undefined;
  });

  async provide(
    document: vscode.TextDocument,
    position: vscode.Position,
    context: vscode.CompletionContext,
    token: vscode.CancellationToken,
    next: ProvideCompletionItemsSignature,
  ): Promise<Awaited<ReturnType<ProvideCompletionItemsSignature>>> {
    const { version } = document;
    const { Invoke, TriggerForIncompleteCompletions } = vscode.CompletionTriggerKind;
    if (context.triggerKind !== TriggerForIncompleteCompletions) {
      this.isAskedForByHand = context.triggerKind === Invoke && !this.typedTo?.isEqual(position);
    }
    this.typedTo = undefined;
    const list = await next(document, position, context, token);
    if (!list || Array.isArray(list)) return list;
    // VS Code freezes a list from Ctrl+Space instead of closing it, and never shows one that typing has overtaken.
    if (this.isAskedForByHand || document.version !== version) list.isIncomplete = true;
    for (const item of list.items) {
      const isOpcode = item.kind === vscode.CompletionItemKind.Function;
      if (isOpcode && item.insertText instanceof vscode.SnippetString) item.command = SHOW_OPERANDS;
    }
    return list;
  }

  dispose(): void {
    this.listener.dispose();
  }
}
