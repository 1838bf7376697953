import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { compare } from './compare';
import { Completions } from './completions';
import { ControlFlowPanel } from './control-flow';
import { LogCommands } from './logs/commands';
import { PipelineView } from './logs/pipeline-view';
import { recognizeLogs } from './logs/recognition';
import { keepMargins } from './margins';
import { OutputView } from './output-view';
import { FramePanel, LiveRangesPanel } from './pictures';
import { cursorOf, placeOf } from './place';
import { reduce } from './reduce';
import { Replacing } from './replace';
import { Reports } from './reports';
import { selectTarget } from './select-target';
import { activeMirEditor, isLog, isMir, Server } from './server';
import { showStatus } from './status';
import { TestRunner } from './test-runner';
import { messageOf, withoutLinks } from './text';
import { updateChecks } from './update-checks';

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('mirls', { log: true });
  const completions = new Completions();
  const server = (running = new Server(context.extensionPath, log, completions));
  const controlFlow = new ControlFlowPanel(server, context.extensionUri);
  const liveRanges = new LiveRangesPanel(server, context.extensionUri);
  const frame = new FramePanel(server, context.extensionUri);
  const output = new OutputView(server);
  const reports = new Reports();
  const replacing = new Replacing(server);
  const pipeline = new PipelineView(server);
  // Any text file starts the extension, since it may be a log. That alone must not bring up the Test Explorer.
  let runner: TestRunner | undefined;
  const tests = () => (runner ??= new TestRunner(server));
  void vscode.workspace.findFiles('**/*.mir', undefined, 1).then((found) => found.length && tests());
  const startFor = (document: vscode.TextDocument) => {
    if (isMir(document)) tests();
    if (isMir(document) || isLog(document)) void server.startOnce();
  };
  vscode.workspace.textDocuments.forEach(startFor);

  // The client registers the server's own commands too, so these cannot share their names.
  const commands: Record<string, (given: unknown) => unknown> = {
    'mirls.restart': () => server.restart(),
    'mirls.showLog': () => log.show(true),
    'mirls.selectTarget': () => selectTarget(server, mirEditor()),
    'mirls.showControlFlow': () => controlFlow.show(cursorOf(mirEditor())),
    'mirls.showLiveRanges': () => liveRanges.show(cursorOf(mirEditor())),
    'mirls.showFrame': () => frame.show(cursorOf(mirEditor())),
    'mirls.compare': () => compare(server, reports, mirEditor().document),
    'mirls.findInstructions': () => replacing.find(mirEditor()),
    'mirls.replaceInstructions': () => replacing.replace(mirEditor()),
    'mirls.runLlc': () => isTrusted() && runLlc(server, mirEditor()),
    'mirls.test.reduce': () => isTrusted() && reduce(server, mirEditor()),
    'mirls.test.run': async (given) => isTrusted() && tests().runFile(await placeOf(given, mirEditor)),
    'mirls.test.showOutput': async (given) => isTrusted() && output.show(await placeOf(given, mirEditor)),
    'mirls.test.updateChecks': async (given) =>
      isTrusted() && updateChecks(server, reports, await placeOf(given, mirEditor)),
    ...new LogCommands(server, pipeline, controlFlow, reports).byName,
  };
  context.subscriptions.push(
    log,
    completions,
    controlFlow,
    liveRanges,
    frame,
    { dispose: () => runner?.dispose() },
    output,
    reports,
    pipeline,
    recognizeLogs(),
    keepMargins(),
    showStatus(server),
    vscode.workspace.onDidOpenTextDocument(startFor),
    // The server learns of trust only as it starts.
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restartIfStarted()),
    vscode.workspace.onDidSaveTextDocument((document) => server.tellOfSave(document)),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(name, (given: unknown) => showingFaults(() => run(given), log)),
    ),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (['mirls.path', 'mirls.pythonPath'].some((name) => change.affectsConfiguration(name))) {
        // The client is about to tell the server of this change, and complains if it is stopping by then.
        await setTimeout();
        await server.restartIfStarted();
      }
    }),
  );
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

function mirEditor(): vscode.TextEditor {
  const editor = activeMirEditor();
  if (!editor) throw new Error('Put the cursor in a MIR file first.');
  return editor;
}

/** Explains, if it is not. */
function isTrusted(): boolean {
  if (vscode.workspace.isTrusted) return true;
  void vscode.window
    .showWarningMessage('mirls runs tools only in a trusted workspace.', 'Manage Trust')
    .then((choice) => choice && vscode.commands.executeCommand('workbench.trust.manage'));
  return false;
}

/** The server shows the verdict, and marks the lines. */
async function runLlc(server: Server, editor: vscode.TextEditor): Promise<void> {
  if (vscode.workspace.getConfiguration('mirls').get('llcPath')) {
    const { output } = await server.ask('mirls.checkWithLlc', editor);
    if (output) server.log.info(`llc says:\n${output}`);
  } else if (await vscode.window.showInformationMessage('Set mirls.llcPath to your llc.', 'Open Settings')) {
    await vscode.commands.executeCommand('workbench.action.openSettings', 'mirls.llcPath');
  }
}

async function showingFaults(run: () => unknown, log: vscode.LogOutputChannel): Promise<void> {
  try {
    await run();
  } catch (problem) {
    log.error(messageOf(problem));
    void vscode.window.showErrorMessage(withoutLinks(messageOf(problem)));
  }
}
