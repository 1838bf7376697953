// Compares a file by meaning with another version of it.

import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { Reports } from './reports';
import type { Server } from './server';

interface GitExtension {
  enabled: boolean;
  getAPI(version: 1): {
    getRepository(uri: vscode.Uri): unknown;
    toGitUri(uri: vscode.Uri, ref: string): vscode.Uri;
  };
}

export async function compare(server: Server, reports: Reports, { uri }: vscode.TextDocument): Promise<void> {
  const old = await otherVersion(uri);
  if (!old) return;
  const oldText = new TextDecoder().decode(await vscode.workspace.fs.readFile(old));
  const { text } = await server.askAbout('mirls.diff', uri, { oldText });
  if (text) await reports.show(posix.basename(uri.path), text);
  else void vscode.window.showInformationMessage('They mean the same.');
}

async function otherVersion(uri: vscode.Uri): Promise<vscode.Uri | undefined> {
  const extension = vscode.extensions.getExtension<GitExtension>('vscode.git');
  const git = extension?.isActive && extension.exports.enabled ? extension.exports.getAPI(1) : undefined;
  const choice = await vscode.window.showQuickPick([
    ...(git?.getRepository(uri) ? [{ label: 'The last commit', old: git.toGitUri(uri, 'HEAD') }] : []),
    ...(uri.scheme === 'file' ? [{ label: 'The saved file', old: uri }] : []),
    { label: 'Another file…', old: undefined },
  ]);
  return choice && (choice.old ?? (await vscode.window.showOpenDialog({ filters: { MIR: ['mir'] } }))?.[0]);
}
