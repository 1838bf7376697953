import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { afterEach, beforeEach, test } from 'node:test';
import { findLaunch } from '../src/launch';
import { EXTENSION, temporaryFolder, writeScript } from './support';

let folder: string;
const find = (programs = {}) => findLaunch({ path: '', pythonPath: '', ...programs }, EXTENSION);
const install = (name: string, version: string) => writeScript(`${folder}/${name}`, `echo ${version}`);

beforeEach(() => {
  process.env.PATH = process.env.HOME = folder = temporaryFolder();
});
afterEach(() => rmSync(folder, { recursive: true }));

test('old and broken Pythons are passed over, and the one found is isolated', async () => {
  install('python3', 'Python 3.9.18');
  writeScript(`${folder}/python`, 'echo Python was not found; exit 9');
  install('python3.12', 'Python 3.12.0rc1');
  assert.deepEqual(await find(), {
    command: 'python3.12',
    args: ['-I', '-S', `${EXTENSION}/dist/server`, 'server'],
    cwd: EXTENSION,
  });
});

test('a missing or old Python gets a message that says what to do', async () => {
  await assert.rejects(
    find(),
    /Python 3\.11 or later, and there is none on PATH\. Install .* mirls\.pythonPath/,
  );
  install('python', 'Python 2.7.18 >&2');
  await assert.rejects(find(), /python is Python 2\.7\.18\. Install/);
});

test('mirls.pythonPath is used or reported, and never passed over', async () => {
  install('python3', 'Python 3.11.0');
  const own = install('my python', 'Python 3.13.1');
  assert.equal((await find({ pythonPath: '~/my python' })).command, own);
  await assert.rejects(find({ pythonPath: install('old', 'Python 3.10.4') }), /which is Python 3\.10\.4/);
  await assert.rejects(find({ pythonPath: `${folder}/absent` }), /does not run as Python/);
});

test('mirls.path replaces the bundle, and needs no Python', async () => {
  install('mirls', 'mirls 0.1.0');
  assert.deepEqual(await find({ path: 'mirls' }), { command: 'mirls', args: ['server'], cwd: EXTENSION });
  await assert.rejects(find({ path: install('other', 'other 1.0') }), /does not run as mirls/);
});

test('a relative path is refused', async () => {
  await assert.rejects(find({ path: '.venv/bin/mirls' }), /mirls\.path must be an absolute path/);
  await assert.rejects(find({ pythonPath: './python' }), /mirls\.pythonPath must be an absolute path/);
});
