// VS Code reads a little markup in places that look like plain text. A file's own words must not become any.

/** A notification turns `[words](command:…)` into a link that runs the command. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', '] (');
}

/** The status bar and pick lists turn `$(name)` into an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '$ (');
}

/** A terminal obeys control characters, and needs both halves of a line's end. */
export function forTerminal(text: string): string {
  return text.replace(/\r?\n|[^\P{Cc}\t]/gu, (found) => (found.endsWith('\n') ? '\r\n' : '\ufffd'));
}

export function messageOf(problem: unknown): string {
  return problem instanceof Error ? problem.message : String(problem);
}
