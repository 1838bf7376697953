// Runs tests for the Test Explorer and for the code lens.

import { availableParallelism } from 'node:os';
import * as vscode from 'vscode';
import type { Answer } from './messages';
import type { Place } from './place';
import type { Server } from './server';
import { TestTree } from './test-tree';
import { forTerminal, messageOf, withoutIcons, withoutLinks } from './text';

type Result = Answer<'mirls.runTest'>;

const SUMMARY_MS = 8000;

export class TestRunner {
  private readonly controller = vscode.tests.createTestController('mirls', 'MIR');
  private readonly tree = new TestTree(this.controller);
  private readonly profile = this.controller.createRunProfile(
    'Run',
    vscode.TestRunProfileKind.Run,
    (request) => this.run(request),
    true,
  );

  constructor(private readonly server: Server) {}

  dispose(): void {
    this.tree.dispose();
    this.controller.dispose();
  }

  runFile({ document }: Place): Promise<void> {
    return this.run(new vscode.TestRunRequest([this.tree.add(document.uri)], [], this.profile));
  }

  private async run(request: vscode.TestRunRequest): Promise<void> {
    const run = this.controller.createTestRun(request);
    const faults: string[] = [];
    try {
      if (!request.include?.every((item) => this.tree.isFile(item))) await this.tree.discovered();
      const excluded = new Set(request.exclude);
      const tests = new Set(this.filesIn(request.include ?? membersOf(this.controller.items), excluded));
      for (const test of tests) run.enqueued(test);
      const queue = tests.values();
      const work = async () => {
        for (const test of queue) {
          if (run.token.isCancellationRequested) run.skipped(test);
          else await this.runOne(run, test, tests.size === 1, faults);
        }
      };
      await Promise.all(Array.from({ length: availableParallelism() }, work));
    } finally {
      run.end();
    }
  }

  private filesIn(items: readonly vscode.TestItem[], excluded: Set<vscode.TestItem>): vscode.TestItem[] {
    return items
      .filter((item) => !excluded.has(item))
      .flatMap((item) => (this.tree.isFile(item) ? item : this.filesIn(membersOf(item.children), excluded)));
  }

  private async runOne(run: vscode.TestRun, test: vscode.TestItem, isAlone: boolean, faults: string[]) {
    const { uri } = test;
    if (!uri) return;
    const start = Date.now();
    run.started(test);
    try {
      const result = await this.server.askAbout('mirls.runTest', uri, { quiet: true }, run.token);
      const log = isAlone || result.failures.length > 0 ? `${result.output.trimEnd()}\n` : '';
      run.appendOutput(forTerminal(`${log}${result.verdict}: ${result.summary}\n`), undefined, test);
      const messages = result.failures.map((failure) => messageFor(failure, uri));
      if (result.verdict === 'UNSUPPORTED') run.skipped(test);
      else if (result.verdict === 'UNRESOLVED') run.errored(test, messages);
      else if (messages.length > 0) run.failed(test, messages, Date.now() - start);
      else run.passed(test, Date.now() - start);
      if (isAlone && !messages.length)
        vscode.window.setStatusBarMessage(withoutIcons(result.summary), SUMMARY_MS);
    } catch (problem) {
      if (run.token.isCancellationRequested) return run.skipped(test);
      run.errored(test, new vscode.TestMessage(messageOf(problem)));
      // A missing tool is the same for every test.
      if (faults.push(messageOf(problem)) === 1)
        void vscode.window.showErrorMessage(withoutLinks(messageOf(problem)));
    }
  }
}

function membersOf(items: vscode.TestItemCollection): vscode.TestItem[] {
  return Array.from(items, ([, item]) => item).sort((first, second) => first.id.localeCompare(second.id));
}

function messageFor(failure: Result['failures'][number], uri: vscode.Uri): vscode.TestMessage {
  const { range, rule, message, expected, actual } = failure;
  const shown =
    expected !== null && actual !== null
      ? vscode.TestMessage.diff(message, expected, actual)
      : new vscode.TestMessage(message);
  const { start, end } = range;
  shown.location = new vscode.Location(
    uri,
    new vscode.Range(start.line, start.character, end.line, end.character),
  );
  shown.contextValue = rule;
  return shown;
}
