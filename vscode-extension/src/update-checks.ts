import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { Place } from './place';
import { cancellably } from './progress';
import type { Reports } from './reports';
import type { Server } from './server';
import { withoutLinks } from './text';

/** The server sends the edit, which VS Code refuses if the text has changed. */
export async function updateChecks(server: Server, reports: Reports, { document }: Place): Promise<void> {
  const answer = await cancellably('Updating the checks', (token) =>
    server.askAbout('mirls.updateChecks', document.uri, { quiet: true }, token),
  );
  if (!answer) return;
  const buttons = answer.changes ? ['Show Changes'] : [];
  void vscode.window.showInformationMessage(withoutLinks(answer.summary), ...buttons).then(async (choice) => {
    if (choice) await reports.show(posix.basename(document.uri.path), answer.changes);
  });
}
