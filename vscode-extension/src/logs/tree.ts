// The items of the Pipeline view: functions, their passes, and under a pass its faults or the lines that were found.

import * as vscode from 'vscode';
import type { Pass } from '../messages';

const SCHEME = 'mirls-pipeline';
const MOST_OPEN_FUNCTIONS = 3;

type Line = NonNullable<Pass['lines']>[number] & { severity?: string };

export class FunctionItem extends vscode.TreeItem {
  readonly parent = undefined;
  readonly children: PassItem[];

  /** `list` tells the items of one list from those of another, so that only equal ones stay as they were folded. */
  constructor(list: string, name: string, passes: Pass[], isOpen: boolean) {
    const faulty = passes.find(({ faults }) => faults?.length);
    const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
    super(name || '(no name)', isOpen || faulty ? Expanded : Collapsed);
    this.id = JSON.stringify([list, name, faulty?.dump]);
    this.children = passes.map((pass, index) => new PassItem(this, pass, index));
    this.iconPath = new vscode.ThemeIcon('symbol-function');
    this.description = faulty && `goes wrong at ${faulty.label}`;
    this.tooltip = name;
    this.resourceUri = faulty && marked(worstOf(faulty));
  }
}

export class PassItem extends vscode.TreeItem {
  readonly children: LineItem[];

  constructor(
    readonly parent: FunctionItem,
    readonly pass: Pass,
    index: number,
  ) {
    const lines = pass.faults ?? pass.lines ?? [];
    super(pass.label, lines.length ? vscode.TreeItemCollapsibleState.Expanded : undefined);
    const isFaulty = Boolean(pass.faults?.length);
    const hasDiff = pass.changed && !pass.isFirst;
    this.id = `${parent.id} ${pass.dump} ${pass.lines ? index : lines.length}`;
    this.children = lines.map((line) => new LineItem(this, line));
    this.description = pass.message || pass.change;
    this.tooltip = [pass.title, pass.change || 'no change', `${pass.instructions} instructions`]
      .filter(Boolean)
      .join('\n');
    this.iconPath = isFaulty
      ? iconOf(worstOf(pass))
      : new vscode.ThemeIcon(pass.changed ? 'diff-modified' : 'blank');
    this.resourceUri = isFaulty ? marked(worstOf(pass)) : pass.changed ? undefined : marked('unchanged');
    this.contextValue = pass.isFirst ? 'first-pass' : 'pass';
    const command = hasDiff ? 'mirls.log.diff' : 'mirls.log.reveal';
    this.command = { command, title: 'Open', arguments: [this] };
  }
}

export class LineItem extends vscode.TreeItem {
  readonly children = [];

  constructor(
    readonly parent: PassItem,
    readonly line: Line,
  ) {
    super(line.text);
    this.description = `line ${line.line}`;
    this.iconPath = line.severity ? iconOf(line.severity) : undefined;
    this.command = { command: 'mirls.log.reveal', title: 'Go to the Line', arguments: [this] };
  }
}

export type Item = FunctionItem | PassItem | LineItem;

export function itemsOf(list: string, passes: Pass[]): FunctionItem[] {
  const byFunction = new Map<string, Pass[]>();
  for (const pass of passes) {
    if (!byFunction.get(pass.function)?.push(pass)) byFunction.set(pass.function, [pass]);
  }
  const areOpen = byFunction.size <= MOST_OPEN_FUNCTIONS;
  return [...byFunction].map(([name, own]) => new FunctionItem(list, name, own, areOpen));
}

function worstOf({ faults }: Pass): string {
  return faults?.some(({ severity }) => severity === 'error') ? 'error' : 'warning';
}

function iconOf(severity: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(severity, new vscode.ThemeColor(`list.${severity}Foreground`));
}

/** A tree can colour a label only as a file's decoration. */
function marked(mark: string): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, path: mark });
}

export function colourItems(): vscode.Disposable {
  return vscode.window.registerFileDecorationProvider({
    provideFileDecoration({ scheme, path }) {
      const colour = path === 'unchanged' ? 'disabledForeground' : `list.${path}Foreground`;
      return scheme === SCHEME ? { color: new vscode.ThemeColor(colour) } : undefined;
    },
  });
}
