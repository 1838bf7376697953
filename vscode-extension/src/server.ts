// The running server, and the one way to send it a command.

import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import {
  DidChangeWatchedFilesNotification,
  ExecuteCommandRequest,
  FileChangeType,
  LanguageClient,
  State,
  WorkDoneProgress,
  WorkDoneProgressCancelNotification,
} from 'vscode-languageclient/node';
import type { Completions } from './completions';
import { findLaunch, LaunchError } from './launch';
import { type Answer, checkedAnswer, type Command } from './messages';
import { messageOf, withoutLinks } from './text';

export const LOG_LANGUAGE = 'llvm-mir-log';
const MIR_FILES = documentsIn('llvm-mir');
const LOGS = documentsIn(LOG_LANGUAGE);

/** The extension's commands that show the results of these commands of the server. */
const SHOWN_BY: Record<string, string> = {
  'mirls.runTest': 'mirls.test.run',
  'mirls.showOutput': 'mirls.test.showOutput',
  'mirls.updateChecks': 'mirls.test.updateChecks',
};

function documentsIn(language: string): { language: string; scheme: string }[] {
  return ['file', 'untitled'].map((scheme) => ({ language, scheme }));
}

export function isMir(document: vscode.TextDocument): boolean {
  return vscode.languages.match(MIR_FILES, document) > 0;
}

export function isLog(document: vscode.TextDocument): boolean {
  return vscode.languages.match(LOGS, document) > 0;
}

/** That of a `.mir` file or a pass log. */
export function activeMirEditor(): vscode.TextEditor | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor && (isMir(editor.document) || isLog(editor.document)) ? editor : undefined;
}

export class Server {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeState = this.changed.event;
  private client: LanguageClient | undefined;
  /** Starts and stops happen one after another, and commands wait for them. Never rejected. */
  private settled: Promise<void> = Promise.resolve();
  private launchFault = '';
  private hasBeenStarted = false;

  constructor(
    private readonly extensionFolder: string,
    readonly log: vscode.LogOutputChannel,
    private readonly completions: Completions,
  ) {}

  get isRunning(): boolean {
    return this.client?.state === State.Running;
  }

  /** A workspace may have `.mir` files that nobody opens, so the server waits until it is needed. */
  startOnce(): Promise<void> {
    return this.hasBeenStarted ? this.settled : this.restart();
  }

  async restartIfStarted(): Promise<void> {
    if (this.hasBeenStarted) await this.restart();
  }

  restart(): Promise<void> {
    this.hasBeenStarted = true;
    this.settled = this.stop().then(() => this.start());
    return this.settled;
  }

  stop(): Promise<void> {
    this.settled = this.settled.then(async () => {
      const client = this.client;
      this.client = undefined;
      // The client kills a server that does not leave when asked, and then reports that.
      await client?.dispose().catch((problem: unknown) => this.log.warn(messageOf(problem)));
    });
    return this.settled;
  }

  /** Only the workspace is watched, and a file's settings may lie above it. */
  async tellOfSave({ uri }: vscode.TextDocument): Promise<void> {
    if (!this.isRunning || !uri.path.endsWith('.toml') || vscode.workspace.getWorkspaceFolder(uri)) return;
    await this.client?.sendNotification(DidChangeWatchedFilesNotification.type, {
      changes: [{ uri: uri.toString(), type: FileChangeType.Changed }],
    });
  }

  /** Throws an error that can be shown to the user. */
  async ask<C extends Command>(command: C, editor: vscode.TextEditor, more: object = {}): Promise<Answer<C>> {
    await this.startOnce();
    const { line, character } = editor.selection.active;
    return this.askAbout(command, editor.document.uri, { position: { line, character }, ...more });
  }

  /** Likewise. */
  async askAbout<C extends Command>(
    command: C,
    uri: vscode.Uri,
    more: object = {},
    token?: vscode.CancellationToken,
  ): Promise<Answer<C>> {
    await this.startOnce();
    const client = this.client;
    if (!client || client.state === State.Stopped || client.state === State.StartFailed) {
      throw new Error(this.launchFault || 'The server has stopped. "mirls: Show Log" tells why.');
    }
    const request = { command, arguments: [{ uri: client.code2ProtocolConverter.asUri(uri), ...more }] };
    const answer: unknown = await client.sendRequest(ExecuteCommandRequest.type, request, token);
    return checkedAnswer(command, answer);
  }

  /** Shows what the server reports under the token. Cancel asks it to finish early, and `work` goes on. */
  async withProgress<Result>(title: string, work: (token: string) => Promise<Result>): Promise<Result> {
    await this.startOnce();
    const token = randomUUID();
    const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
    return vscode.window.withProgress(options, (progress, cancellation) => {
      const reports = this.client?.onProgress(WorkDoneProgress.type, token, ({ message = '' }) =>
        progress.report({ message }),
      );
      cancellation.onCancellationRequested(() =>
        this.client?.sendNotification(WorkDoneProgressCancelNotification.type, { token }),
      );
      return work(token).finally(() => void reports?.dispose());
    });
  }

  private async start(): Promise<void> {
    this.launchFault = '';
    try {
      // The settings that name programs have the scope `machine`, so no workspace can set them.
      const settings = vscode.workspace.getConfiguration('mirls');
      const programs = { path: settings.get('path', ''), pythonPath: settings.get('pythonPath', '') };
      const { command, args, cwd } = await findLaunch(programs, this.extensionFolder);
      this.log.info(`Starting ${[command, ...args].join(' ')}`);
      this.client = new LanguageClient(
        'mirls',
        'mirls',
        { command, args, options: { cwd } },
        {
          documentSelector: [...MIR_FILES, ...LOGS],
          outputChannel: this.log,
          middleware: {
            provideCompletionItem: (...request) => this.completions.provide(...request),
            // Code lenses and code actions come this way.
            executeCommand: (command, given: unknown[], next) => {
              const own = SHOWN_BY[command];
              return own ? vscode.commands.executeCommand(own, ...given) : (next(command, given) as unknown);
            },
          },
          initializationOptions: () => ({
            ...vscode.workspace.getConfiguration().get<object>('mirls'),
            untrusted: !vscode.workspace.isTrusted,
          }),
        },
      );
      this.client.onDidChangeState(() => this.changed.fire());
      await this.client.start();
    } catch (problem) {
      this.log.error(messageOf(problem));
      // The client shows its own failures.
      if (!this.client) void this.explainLaunchFault(problem);
    }
    this.changed.fire();
  }

  private async explainLaunchFault(problem: unknown): Promise<void> {
    this.launchFault = messageOf(problem);
    if (await vscode.window.showErrorMessage(withoutLinks(this.launchFault), 'Open Settings')) {
      const setting = problem instanceof LaunchError ? problem.setting : 'mirls';
      await vscode.commands.executeCommand('workbench.action.openSettings', setting);
    }
  }
}
