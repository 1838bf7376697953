// The lists behind the status item.

import * as vscode from 'vscode';
import type { TargetStatus } from './messages';
import type { Server } from './server';
import { withoutIcons } from './text';

type Choice = Partial<TargetStatus['chosen']>;

interface Option extends vscode.QuickPickItem {
  /** Gives nothing if the user backs out. */
  choose(): Choice | undefined | Promise<Choice | undefined>;
}

export async function selectTarget(server: Server, editor: vscode.TextEditor): Promise<void> {
  const choice = await pick(
    'What mirls checks this file against',
    menu(await server.ask('mirls.target', editor)),
  );
  if (choice) await server.ask('mirls.chooseTarget', editor, choice);
}

function menu(status: TargetStatus): Option[] {
  const { chosen, choices } = status;
  // A CPU and features belong to one target, so they go with it.
  const withTriple = (triple?: string) => (triple ? { triple, llvmVersion: chosen.llvmVersion } : undefined);
  const targets: Option[] = [
    ...choices.targets.map(({ name, triple }) => option(name, triple, () => withTriple(triple))),
    option('Another triple…', '', async () => withTriple(await input('A target triple', status.triple))),
  ];
  const cpus = choices.cpus.map((cpu) => option(cpu, '', () => ({ ...chosen, cpu })));
  const versions = choices.llvmVersions.map((llvmVersion) =>
    option(`LLVM ${llvmVersion}`, '', () => ({ ...chosen, llvmVersion })),
  );

  const options = [option('Target', status.triple || 'not known', () => pick('Target', targets))];
  if (status.target) {
    options.push(
      option('CPU', status.cpu || 'default', () => pick('CPU', cpus)),
      option('Features', status.features, async () => {
        const features = await input('Features, as for -mattr: +vector,-backchain', status.features);
        return features === undefined ? undefined : { ...chosen, features };
      }),
    );
  }
  options.push(option('LLVM version', String(status.llvmVersion), () => pick('LLVM version', versions)));
  if (Object.values(chosen).some(Boolean)) {
    options.push(option('Reset', 'go by the file and the settings again', () => ({})));
  }
  return options;
}

function option(label: string, description: string, choose: Option['choose']): Option {
  return { label: withoutIcons(label), description: withoutIcons(description), choose };
}

async function pick(placeHolder: string, options: Option[]): Promise<Choice | undefined> {
  return (await vscode.window.showQuickPick(options, { placeHolder, matchOnDescription: true }))?.choose();
}

async function input(prompt: string, value: string): Promise<string | undefined> {
  return (await vscode.window.showInputBox({ prompt, value }))?.trim();
}
