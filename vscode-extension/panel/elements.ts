// Makes the elements of the pages. The file's words only ever become text nodes and tooltips.

export function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found;
}

export function element(tag: string, className: string, ...content: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...content);
  return made;
}

export function button(className: string, text: string, title: string, press: () => void): HTMLElement {
  const made = element('button', className, text);
  made.title = title;
  made.addEventListener('click', press);
  return made;
}

export function shape(
  tag: string,
  attributes: Record<string, string | number>,
  ...content: (Node | string)[]
): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...content);
  return made;
}

/** Picks out the opcode: the first word after any definitions and flags. */
export function coloured(line: string): (Node | string)[] {
  const [, before = '', opcode = '', after = ''] =
    /^((?:[^=;]*=)?\s*(?:[a-z-]+ +)*)([A-Za-z]\w*)(.*)$/s.exec(line) ?? [];
  return opcode ? [before, element('span', 'opcode', opcode), after] : [line];
}
