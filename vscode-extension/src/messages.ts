// What the server's commands answer; docs/editors.md describes them. Answers may gain keys.

import * as z from 'zod/mini';
import { count, pictureAnswers, position } from './picture-messages';

const range = z.object({ start: position, end: position });
const quotedPlace = z.object({ uri: z.string(), range, text: z.string() });
const documentEdit = z.object({
  textDocument: z.object({ uri: z.string(), version: z.nullish(z.int()) }),
  edits: z.array(z.object({ range, newText: z.string() })),
});

const targetStatus = z.object({
  target: z.nullable(z.string()),
  triple: z.string(),
  cpu: z.string(),
  features: z.string(),
  llvmVersion: count,
  llvmReason: z.optional(z.string()),
  origin: z.string(),
  faults: z.optional(
    z.array(z.object({ message: z.string(), uri: z.nullable(z.string()), line: z.nullable(count) })),
  ),
  chosen: z.object({
    triple: z.string(),
    cpu: z.string(),
    features: z.string(),
    llvmVersion: z.nullable(count),
  }),
  choices: z.object({
    targets: z.array(z.object({ name: z.string(), triple: z.string() })),
    cpus: z.array(z.string()),
    llvmVersions: z.array(count),
  }),
});

const graph = z
  .object({
    function: z.string(),
    pass: z.optional(z.string()),
    version: z.int(),
    blocks: z.array(
      z.object({ name: z.string(), range, instructions: z.array(z.object({ text: z.string(), range })) }),
    ),
    edges: z.array(
      z.object({ from: count, to: count, condition: z.string(), probability: z.nullable(z.number()) }),
    ),
  })
  .check(
    z.refine(({ blocks, edges }) => edges.every(({ from, to }) => Math.max(from, to) < blocks.length), {
      error: 'an edge names a block that is not there',
    }),
  );

const text = z.string();

const testResult = z.object({
  verdict: text,
  summary: text,
  output: text,
  failures: z.array(
    z.object({ range, rule: text, message: text, expected: z.nullable(text), actual: z.nullable(text) }),
  ),
});

const output = z.object({
  function: text,
  runLine: count,
  title: text,
  following: text,
  before: z.nullable(text),
  after: z.nullable(text),
  problem: z.nullable(text),
});

const line = z.object({ line: count, text });
const pass = z.object({
  dump: count,
  function: text,
  label: text,
  title: text,
  change: text,
  changed: z.boolean(),
  isFirst: z.boolean(),
  instructions: count,
  range,
  faults: z.optional(z.array(z.extend(line, { severity: z.enum(['error', 'warning']) }))),
  message: z.optional(text),
  lines: z.optional(z.array(line)),
});
const passes = z.object({ version: z.int(), summary: z.nullable(text), passes: z.array(pass) });
const side = z.object({ label: text, text });

const answers = {
  ...pictureAnswers,
  'mirls.target': targetStatus,
  'mirls.chooseTarget': targetStatus,
  'mirls.controlFlowGraph': z.nullable(graph),
  'mirls.checkWithLlc': z.object({ accepted: z.boolean(), output: z.string() }),
  'mirls.diff': z.object({ text }),
  'mirls.reduce': z.object({ text: z.nullable(text), summary: text, notes: z.array(text) }),
  'mirls.find': z.object({ matches: z.array(quotedPlace) }),
  'mirls.replace': z.object({
    changes: z.array(documentEdit),
    summary: text,
    errors: z.array(quotedPlace),
    notes: z.array(text),
  }),
  'mirls.runTest': testResult,
  'mirls.listRunLines': z.array(z.object({ range, title: text })),
  'mirls.showOutput': output,
  'mirls.updateChecks': z.object({ summary: text, changes: text }),
  'mirls.listPasses': passes,
  'mirls.findInPasses': passes,
  'mirls.followRegister': passes,
  'mirls.diffPass': z.object({ function: text, before: side, after: side, changes: text }),
  'mirls.showPass': z.object({ text }),
  'mirls.makeTest': z.object({ text, verdict: text, summary: text, differences: text }),
};

export type TargetStatus = z.infer<typeof targetStatus>;
export type Graph = z.infer<typeof graph>;
export type Pass = z.infer<typeof pass>;
export type Passes = z.infer<typeof passes>;
export type Command = keyof typeof answers;
export type Answer<C extends Command> = z.infer<(typeof answers)[C]>;

/** `mirls.path` may name a server of any age, so nothing that it sends is taken on trust. */
export function checkedAnswer<C extends Command>(command: C, answer: unknown): Answer<C> {
  const result = answers[command].safeParse(answer);
  if (result.success) return result.data as Answer<C>;
  const [issue] = result.error.issues;
  const fault = issue?.code === 'custom' ? issue.message : `"${issue?.path.join('.') || 'result'}" is wrong`;
  throw new Error(
    `The server's answer to ${command} cannot be read: ${fault}. If mirls.path is set, update that mirls.`,
  );
}
