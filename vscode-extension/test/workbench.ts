// Real VS Code (code-server) with the packaged extension, seen through a real browser.

import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { type Browser, chromium, type Locator, type Page } from 'playwright-core';
import { CompletionRequests } from './requests';
import { EXTENSION, onPath, pathFolders, temporaryFolder } from './support';

export const PATIENCE_MS = 120_000;
const QUIET = {
  'chat.disableAIFeatures': true,
  // In a worker, nothing tells when colouring has caught up.
  'editor.experimental.asyncTokenization': false,
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'breadcrumbs.enabled': false,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'files.autoSave': 'off',
  'files.hotExit': 'off',
  'json.schemaDownload.enable': false,
  // The workspace is left untrusted, with no dialog to ask about it.
  'security.workspace.trust.banner': 'never',
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'workbench.colorTheme': 'Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
};

export class Workbench {
  readonly root = temporaryFolder();
  readonly workspace = path.join(this.root, 'project');
  page!: Page;
  completions!: CompletionRequests;
  private server: ChildProcess | undefined;
  private browser: Browser | undefined;

  async start(file: string, viewport = { width: 1680, height: 800 }): Promise<void> {
    writeJson(`${this.root}/data/User/settings.json`, QUIET);
    this.setMachineSettings({});
    const address = await this.startServer();
    this.browser = await chromium.launch({
      executablePath: onPath('chromium') ?? 'chromium',
      args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    });
    this.page = await this.browser.newPage({ viewport });
    this.completions = await CompletionRequests.watch(this.page, PATIENCE_MS);
    this.page.setDefaultTimeout(PATIENCE_MS);
    const payload = JSON.stringify([['openFile', `vscode-remote://${address}${this.workspace}/${file}`]]);
    const query = new URLSearchParams({ folder: this.workspace, payload });
    await this.page.goto(`http://${address}/?${query.toString()}`);
  }

  /** With the tabs that were open, which VS Code does not restore for an address that names a file. */
  async reload(): Promise<void> {
    const address = new URL(this.page.url());
    address.searchParams.delete('payload');
    await this.page.evaluate(`history.replaceState(null, '', ${JSON.stringify(address.href)})`);
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    const ended = this.server?.exitCode === null && once(this.server, 'exit');
    this.killServer();
    await ended;
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  /** The user's own settings, on the machine where the extension runs. */
  setMachineSettings(settings: object): void {
    writeJson(`${this.root}/data/Machine/settings.json`, settings);
  }

  async command(title: string): Promise<void> {
    await this.page.keyboard.press('F1');
    await this.pick(title, '>');
  }

  /** Chooses from the open list. */
  async pick(label: string, prefix = ''): Promise<void> {
    const list = this.page.locator('.quick-input-widget');
    await list.locator('input[type=text]').fill(prefix + label);
    await list.locator('.monaco-list-row', { hasText: label }).first().click();
    // Left there, the mouse would raise a tooltip.
    await this.page.mouse.move(20, 500);
  }

  async open(file: string): Promise<void> {
    await this.page.keyboard.press('Control+p');
    await this.pick(file);
    await this.page.locator('.tab.active', { hasText: file }).waitFor();
  }

  /** VS Code indents no line until it has coloured those above, which it does when it is idle. */
  async colouringSettled(): Promise<void> {
    await this.page.evaluate(
      '(async () => { for (const _ of [1, 2, 3]) await new Promise(requestIdleCallback); })()',
    );
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.page.keyboard.press('Control+g');
    await this.page.locator('.quick-input-widget input[type=text]').fill(`:${line}:${column}`);
    await this.page.keyboard.press('Enter');
    await this.status(`Ln ${line}, Col ${column}`).waitFor();
  }

  /** A line with these words in this order. Inlay hints may stand between them. */
  line(text: string): Locator {
    const hasText = new RegExp(text.replace(/[^\w ]/g, '\\$&').replaceAll(' ', '.*'));
    return this.page.locator('.editor-instance .view-line', { hasText }).first();
  }

  status(text: string | RegExp): Locator {
    return this.page.locator('.statusbar-item', { hasText: text });
  }

  notification(text: string): Locator {
    return this.page.locator('.notification-list-item', { hasText: text }).first();
  }

  inPanel(selector: string, hasText?: string | RegExp): Locator {
    return this.page
      .frameLocator('iframe.webview')
      .frameLocator('#active-frame')
      .locator(selector, { hasText });
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: `${EXTENSION}/build/screenshots/${name.replace(/\W+/g, '-')}.png` });
  }

  private async startServer(): Promise<string> {
    const { root } = this;
    const env = {
      ...process.env,
      PATH: pathFolders.filter((folder) => !existsSync(`${folder}/mirls`)).join(path.delimiter),
      PYTHONPATH: this.workspace,
      EXTENSIONS_GALLERY: '{}',
      XDG_DATA_HOME: root,
    };
    const program = onPath('code-server') ?? 'code-server';
    const flags = [
      ...['--config', `${root}/config.yaml`, '--user-data-dir', `${root}/data`],
      ...['--extensions-dir', `${root}/extensions`, '--disable-telemetry', '--disable-update-check'],
    ];
    execFileSync(program, [...flags, '--install-extension', `${EXTENSION}/../dist/mirls.vsix`], { env });
    flags.push('--bind-addr', '127.0.0.1:0', '--auth', 'none', '--disable-proxy');
    flags.push('--disable-getting-started-override');
    // In a process group of its own, so that all that it starts can be stopped with it.
    const server = spawn(program, flags, { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
    this.server = server;
    process.once('exit', () => this.killServer());
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(1));
    for await (const line of createInterface(server.stdout)) {
      const address = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(line)?.[1];
      if (address) {
        setImmediate(() => server.stdout.resume());
        return address;
      }
    }
    throw new Error('code-server ended before it listened');
  }

  private killServer(): void {
    if (this.server?.pid && this.server.exitCode === null) process.kill(-this.server.pid, 'SIGKILL');
    this.server = undefined;
  }
}

/** Gives a `test` for one sitting: it leaves a screenshot, and is skipped once an earlier one has failed. */
export function steps(workbench: () => Workbench): (name: string, run: () => Promise<void>) => void {
  let hasFailed = false;
  return (name, run) => {
    void test(name, async (context) => {
      if (hasFailed) return context.skip('an earlier step failed');
      try {
        await run();
      } catch (problem) {
        hasFailed = true;
        throw problem;
      } finally {
        await workbench().screenshot(name);
      }
    });
  };
}

export function writeJson(file: string, value: object): void {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(value));
}
