// Finds and replaces instructions by their structure.

import * as vscode from 'vscode';
import type { Answer } from './messages';
import type { Server } from './server';
import { withoutLinks } from './text';

type Match = Answer<'mirls.find'>['matches'][number];

const PATTERN = 'The instructions to find. {a} is one operand, and {rest...} any number';
const TEMPLATE = 'What they become, with the same names';

export class Replacing {
  private pattern = '';
  private template = '';

  constructor(private readonly server: Server) {}

  async find({ document, selection }: vscode.TextEditor): Promise<void> {
    const scope = (await this.askForPattern()) && (await chooseScope());
    if (!scope) return;
    const { matches } = await this.server.askAbout('mirls.find', document.uri, {
      pattern: this.pattern,
      scope,
    });
    if (matches.length) await peek(document.uri, selection.active, matches);
    else void vscode.window.showInformationMessage('No instruction is of that form.');
  }

  async replace({ document, selection }: vscode.TextEditor): Promise<void> {
    const scope = (await this.askForPattern()) && (await this.askForTemplate()) && (await chooseScope());
    if (!scope) return;
    const argument = { pattern: this.pattern, template: this.template, scope, quiet: true };
    const { changes, summary, errors, notes } = await this.server.askAbout(
      'mirls.replace',
      document.uri,
      argument,
    );
    if (!(await vscode.workspace.applyEdit(editOf(changes), { isRefactoring: true }))) {
      throw new Error('The editor did not take the changes.');
    }
    for (const note of notes) void vscode.window.showWarningMessage(withoutLinks(note));
    if (!errors.length) void vscode.window.showInformationMessage(summary);
    else if (await vscode.window.showErrorMessage(summary, 'Show'))
      await peek(document.uri, selection.active, errors);
  }

  private async askForPattern(): Promise<boolean> {
    const given = await ask(PATTERN, this.pattern, '{d} = ADDWrr {a}, {b}');
    this.pattern = given ?? this.pattern;
    return Boolean(given);
  }

  private async askForTemplate(): Promise<boolean> {
    const given = await ask(TEMPLATE, this.template || this.pattern, '{d} = ADDWrs {a}, {b}, 0');
    this.template = given ?? this.template;
    return Boolean(given);
  }
}

function ask(prompt: string, value: string, placeHolder: string): Thenable<string | undefined> {
  return vscode.window.showInputBox({ prompt, value, placeHolder, ignoreFocusOut: true });
}

async function chooseScope(): Promise<string | undefined> {
  const choices = [
    { label: 'In this file', scope: 'file' },
    { label: 'In the workspace', description: 'its .mir and .ll files', scope: 'workspace' },
  ];
  return (await vscode.window.showQuickPick(choices))?.scope;
}

/** The server has seen an open MIR file at some version, and any other file as it is on the disk. */
function editOf(changes: Answer<'mirls.replace'>['changes']): vscode.WorkspaceEdit {
  const edit = new vscode.WorkspaceEdit();
  const open = new Map(vscode.workspace.textDocuments.map((each) => [each.uri.toString(), each]));
  for (const { textDocument, edits } of changes) {
    const uri = vscode.Uri.parse(textDocument.uri);
    const document = open.get(uri.toString());
    const seen = textDocument.version ?? undefined;
    if (document && (seen === undefined ? document.isDirty : document.version !== seen)) {
      throw new Error(
        `Nothing is replaced, since ${vscode.workspace.asRelativePath(uri)} has changed. Save it first.`,
      );
    }
    for (const { range, newText } of edits) edit.replace(uri, rangeOf(range), newText);
  }
  return edit;
}

function rangeOf({ start, end }: Match['range']): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

async function peek(uri: vscode.Uri, position: vscode.Position, places: Match[]): Promise<void> {
  const locations = places.map(
    (each) => new vscode.Location(vscode.Uri.parse(each.uri), rangeOf(each.range)),
  );
  await vscode.commands.executeCommand('editor.action.showReferences', uri, position, locations);
}
