// Types as a new user does: a key at a time, leaving indentation to the editor.

import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import type { Workbench } from './workbench';

const KEYS: Record<string, string> = { '\n': 'Enter', '⇥': 'Tab' };
const SAVES = 30;

/** The keys that give a text, if the editor indents it rightly. */
export function keysOf(text: string): string {
  return text.replace(/^ +/gm, '');
}

export class Typist {
  private file = '';

  constructor(private readonly code: Workbench) {}

  async openEmpty(name: string): Promise<void> {
    this.file = `${this.code.workspace}/${name}`;
    await this.code.open(name);
    await this.code.status('No target').waitFor();
  }

  /** Lets the list of suggestions open, change or close before each key. */
  async slowly(keys: string): Promise<void> {
    for (const key of keys) {
      await this.press(key);
      await this.code.completions.settled();
    }
  }

  /** Waits for no answer of the server. */
  async quickly(keys: string): Promise<void> {
    for (const key of keys) await this.press(key);
  }

  /** The file's text, as soon as it is what is hoped for, or when it has had time enough to become so. */
  async saved(hopedFor: string): Promise<string> {
    for (let count = 1; ; count++) {
      await this.code.page.keyboard.press('Control+s');
      await this.code.page.locator('.tab.active:not(.dirty)').waitFor();
      const text = readFileSync(this.file, 'utf8');
      if (text === hopedFor || count === SAVES) return text;
      await setTimeout(500);
    }
  }

  private async press(key: string): Promise<void> {
    const { keyboard } = this.code.page;
    await (KEYS[key] ? keyboard.press(KEYS[key]) : keyboard.type(key));
    if (key === '\n' || key === '⇥') await this.code.colouringSettled();
  }
}
