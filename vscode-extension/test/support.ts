import { existsSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import * as path from 'node:path';

/** The tests run from build/. */
export const EXTENSION = path.dirname(__dirname);

export const pathFolders = (process.env.PATH ?? '').split(path.delimiter);

export function onPath(program: string): string | undefined {
  return pathFolders.map((folder) => path.join(folder, program)).find(existsSync);
}

/** Options that skip a test for want of a program. With MIRLS_NO_SKIPS it runs, and so fails. */
export function needs(...programs: string[]): { skip: string | false } {
  const missing = process.env.MIRLS_NO_SKIPS ? [] : programs.filter((program) => !onPath(program));
  return { skip: missing.length > 0 && `needs ${missing.join(' and ')} on PATH` };
}

export function temporaryFolder(): string {
  return mkdtempSync(path.join(tmpdir(), 'mirls-'));
}

export function writeScript(file: string, commands: string): string {
  writeFileSync(file, `#!/bin/sh\n${commands}\n`, { mode: 0o755 });
  return file;
}
