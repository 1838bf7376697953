// What VS Code needs added to the server's suggestions.

import * as vscode from 'vscode';
import type { Middleware } from 'vscode-languageclient/node';

const SHOW_OPERANDS = { command: 'editor.action.triggerParameterHints', title: 'Show the operands' };

export const completions: Middleware['provideCompletionItem'] = async (
  document,
  position,
  context,
  token,
  next,
) => {
  const { version } = document;
  const list = await next(document, position, context, token);
  if (!list || Array.isArray(list)) return list;
  // A list ends at the first whole word, so one that the typing has overtaken may lack what is wanted.
  if (document.version !== version) list.isIncomplete = true;
  for (const item of list.items) {
    const isOpcode = item.kind === vscode.CompletionItemKind.Function;
    if (isOpcode && item.insertText instanceof vscode.SnippetString) item.command = SHOW_OPERANDS;
  }
  return list;
};
