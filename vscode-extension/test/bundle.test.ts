import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import { test } from 'node:test';
import manifest from '../package.json';
import { findLaunch } from '../src/launch';
import { EXTENSION } from './support';

const SERVER = `${EXTENSION}/dist/server`;
const files = readdirSync(SERVER, { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map((entry) => path.relative(SERVER, path.join(entry.parentPath, entry.name)));

async function mirls(words: string[], input = '') {
  const { command, args, cwd } = await findLaunch({ path: '', pythonPath: '' }, EXTENSION);
  const run = spawnSync(command, ['-B', ...args.slice(0, -1), ...words], { cwd, input, encoding: 'utf8' });
  return run.stdout + run.stderr;
}

test('nothing in the bundle is tied to one system or one Python, or names this checkout', () => {
  assert.deepEqual(
    files.filter((file) => /\.(?:so|pyd|dll|dylib|pyc)\b/.test(file)),
    [],
  );
  const checkout = path.dirname(EXTENSION);
  const records = files.filter((file) => file.includes('.dist-info'));
  assert.deepEqual(
    records.filter((file) => readFileSync(`${SERVER}/${file}`).includes(`file://${checkout}`)),
    [],
  );
});

test('every library comes with its licence', () => {
  const libraries = readdirSync(SERVER).filter((name) => name.endsWith('.dist-info'));
  assert.ok(libraries.length > 5);
  for (const library of libraries) {
    assert.ok(
      files.some((file) => file.startsWith(library) && /LICEN[CS]E|COPYING/i.test(file)),
      library,
    );
  }
  const notices = readFileSync(`${EXTENSION}/dist/THIRD-PARTY.txt`, 'utf8');
  for (const [name, version] of Object.entries(manifest.dependencies)) {
    assert.ok(notices.includes(`${name} ${version}\n`), name);
  }
});

test('every library is pinned', () => {
  const pins = readFileSync(`${EXTENSION}/server-libraries.txt`, 'utf8').match(/^\w+==\S+/gm) ?? [];
  const bundled = readdirSync(SERVER)
    .filter((name) => name.endsWith('.dist-info') && !name.startsWith('mirls-'))
    .map((name) => name.toLowerCase().replace('.dist-info', '').replace('-', '=='));
  assert.deepEqual(bundled.sort(), [...pins].sort());
});

test('the extension has the version of its server', async () => {
  assert.equal(await mirls(['--version']), `mirls ${manifest.version}\n`);
});

test("spelling is corrected without rapidfuzz's compiled modules", async () => {
  const text = '# RUN: llc -mtriple=s390x\n---\nname: f\nbody: |\n  bb.0:\n    Retrun\n';
  assert.match(await mirls(['check', '-'], text), /`Return`/);
});

test('a workspace can name only the tools for tests, and only if it is trusted', () => {
  const settable = Object.entries(manifest.contributes.configuration.properties)
    .filter(([name, { scope }]) => /(path|script)$/i.test(name) && scope !== 'machine')
    .map(([name]) => name);
  assert.deepEqual(settable, ['mirls.toolsPath', 'mirls.updateScript']);
  assert.deepEqual(manifest.capabilities.untrustedWorkspaces.restrictedConfigurations, settable);
});
