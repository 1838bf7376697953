// Where a command is meant to act.

import * as vscode from 'vscode';
import * as z from 'zod/mini';

export interface Place {
  document: vscode.TextDocument;
  position: { line: number; character: number };
}

const START = { line: 0, character: 0 };
const uri = z.pipe(
  z.string(),
  z.transform((text) => vscode.Uri.parse(text)),
);
const fromServer = z.object({ uri, position: z.optional(z.object({ line: z.int(), character: z.int() })) });
const fromFailure = z.object({
  test: z.object({ uri: z.custom<vscode.Uri>((each) => each instanceof vscode.Uri) }),
});

/** `given` comes from a code lens, a code action or a test's failure. Anything else means the cursor. */
export async function placeOf(given: unknown, activeEditor: () => vscode.TextEditor): Promise<Place> {
  const named = fromServer.safeParse(typeof given === 'string' ? { uri: given } : given).data;
  const file = named?.uri ?? fromFailure.safeParse(given).data?.test.uri;
  if (file) {
    return { document: await vscode.workspace.openTextDocument(file), position: named?.position ?? START };
  }
  return cursorOf(activeEditor());
}

export function cursorOf({ document, selection }: vscode.TextEditor): Place {
  return { document, position: { line: selection.active.line, character: selection.active.character } };
}

/** One that shows the document, if there is any; it may be behind another. */
export function tabOf({ uri }: vscode.TextDocument): vscode.Tab | undefined {
  const { all, activeTabGroup } = vscode.window.tabGroups;
  const tabs = [activeTabGroup, ...all]
    .flatMap((group) => group.tabs)
    .filter(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString());
  return tabs.find(({ isActive }) => isActive) ?? tabs[0];
}
