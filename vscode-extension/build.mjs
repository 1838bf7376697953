// Fills dist/ with all that the .vsix holds. PYTHON names a Python that has pip.

import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { parse } from 'yaml';

async function bundleScripts() {
  const common = { bundle: true, minify: true, metafile: true, target: 'es2023' };
  const pages = ['control-flow', 'frame', 'registers'];
  const bundles = await Promise.all([
    build({
      ...common,
      entryPoints: ['src/extension.ts'],
      outdir: 'dist',
      platform: 'node',
      external: ['vscode'],
    }),
    build({
      ...common,
      entryPoints: pages.flatMap((page) => [`panel/${page}/main.ts`, `panel/${page}/style.css`]),
      outdir: 'dist/panel',
    }),
  ]);
  const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  return new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
}

function licenceOf(folder) {
  const { name, version } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  if (!file) throw new Error(`${name} has no licence file to ship`);
  return `${name} ${version}\n\n${readFileSync(join(folder, file), 'utf8')}`;
}

/** One folder that any Python from 3.11 on can run, on any system. Each licence stays in its .dist-info. */
function bundleServer(folder) {
  const flags = ['--quiet', '--disable-pip-version-check', '--no-compile', '--no-warn-conflicts'];
  const pip = ['-I', '-m', 'pip', 'install', ...flags, '--target', folder];
  execFileSync(process.env.PYTHON ?? 'python3', [...pip, '--requirement', 'server-libraries.txt', '..'], {
    stdio: 'inherit',
  });
  // Only rapidfuzz has compiled modules, and it has each in Python too. The rest names this machine, or goes unused.
  const unwanted = /^bin$|\.libs$|\.(?:so|pyd|dll|dylib|pyi|pxd)$|\.dist-info.(?:RECORD|direct_url\.json)$/;
  for (const file of readdirSync(folder, { recursive: true })) {
    if (unwanted.test(file)) rmSync(join(folder, file), { recursive: true, force: true });
  }
  copyFileSync(join(folder, 'mirls', '__main__.py'), join(folder, '__main__.py'));
}

rmSync('dist', { recursive: true, force: true });
const packages = await bundleScripts();
writeFileSync(
  'dist/THIRD-PARTY.txt',
  [...packages]
    .sort()
    .map(licenceOf)
    .join(`\n${'-'.repeat(80)}\n\n`),
);
for (const file of ['LICENSE', 'NOTICE']) copyFileSync(join('..', file), join('dist', file));
for (const name of ['grammar', 'log-grammar']) {
  writeFileSync(`dist/${name}.json`, JSON.stringify(parse(readFileSync(`language/${name}.yaml`, 'utf8'))));
}
// They have no `prefix`, so Insert Snippet lists them all, and only the server suggests them, where they fit.
copyFileSync('../mirls/server/snippets.json', 'dist/snippets.json');
bundleServer('dist/server');
