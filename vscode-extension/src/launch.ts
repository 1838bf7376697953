// Decides what to run as the server.

import { execFile } from 'node:child_process';
import { homedir } from 'node:os';
import * as path from 'node:path';
import { promisify } from 'node:util';

export interface Launch {
  command: string;
  args: string[];
  /** Never the workspace: Python, version managers and Windows all look for things in this folder. */
  cwd: string;
}

export interface Programs {
  path: string;
  pythonPath: string;
}

export class LaunchError extends Error {
  constructor(
    message: string,
    readonly setting: `mirls.${keyof Programs}`,
  ) {
    super(message);
  }
}

const OLDEST_MINOR = 11;
const NEEDED = `Python 3.${OLDEST_MINOR} or later`;
const PATIENCE_MS = 30_000;
// `py` is the launcher on Windows. Numbered names find a new Python beside a system's old `python3`.
const PYTHONS = ['python3', 'python', 'py', ...[15, 14, 13, 12, 11].map((minor) => `python3.${minor}`)];

export async function findLaunch(programs: Programs, extensionFolder: string): Promise<Launch> {
  const cwd = extensionFolder;
  if (programs.path) return { command: await ownServer(programs.path, cwd), args: ['server'], cwd };
  const command = await (programs.pythonPath ? ownPython(programs.pythonPath, cwd) : pythonOnPath(cwd));
  // With -I and -S, only the standard library and the bundle can be imported, whatever PYTHONPATH says.
  return { command, args: ['-I', '-S', path.join(extensionFolder, 'dist', 'server'), 'server'], cwd };
}

async function ownServer(setting: string, cwd: string): Promise<string> {
  const command = programIn('mirls.path', setting);
  if ((await versionText(command, cwd)).startsWith('mirls ')) return command;
  throw new LaunchError(
    `mirls.path is "${setting}", which does not run as mirls. Correct it, or clear it to use the bundled server.`,
    'mirls.path',
  );
}

async function ownPython(setting: string, cwd: string): Promise<string> {
  const command = programIn('mirls.pythonPath', setting);
  const python = await pythonVersion(command, cwd);
  if (python?.isNewEnough) return command;
  const fault = python ? `is ${python.name}` : 'does not run as Python';
  throw new LaunchError(
    `mirls.pythonPath is "${setting}", which ${fault}. Set it to ${NEEDED}, or clear it to search PATH.`,
    'mirls.pythonPath',
  );
}

async function pythonOnPath(cwd: string): Promise<string> {
  let tooOld: string | undefined;
  for (const command of PYTHONS) {
    const python = await pythonVersion(command, cwd);
    if (python?.isNewEnough) return command;
    if (python) tooOld ??= `${command} is ${python.name}`;
  }
  throw new LaunchError(
    `mirls needs ${NEEDED}, and ${tooOld ?? 'there is none on PATH'}. ` +
      'Install one and restart VS Code, or set mirls.pythonPath to one.',
    'mirls.pythonPath',
  );
}

function programIn(name: LaunchError['setting'], setting: string): string {
  const program = setting.replace(/^~(?=[/\\])/, () => homedir());
  if (path.isAbsolute(program) || path.basename(program) === program) return program;
  throw new LaunchError(`${name} must be an absolute path, or the name of a program on PATH.`, name);
}

async function pythonVersion(command: string, cwd: string) {
  const found = /^Python (\d+)\.(\d+)\S*/m.exec(await versionText(command, cwd));
  if (!found) return undefined;
  return { name: found[0], isNewEnough: found[1] === '3' && Number(found[2]) >= OLDEST_MINOR };
}

/** Empty if the program cannot be run. Python 2 answers on standard error. */
async function versionText(command: string, cwd: string): Promise<string> {
  try {
    const options = { cwd, timeout: PATIENCE_MS, windowsHide: true };
    const { stdout, stderr } = await promisify(execFile)(command, ['--version'], options);
    return stdout + stderr;
  } catch {
    return '';
  }
}
