// What the commands for pictures answer; docs/pictures.md describes them. Answers may gain keys.

import * as z from 'zod/mini';

export const count = z.int().check(z.nonnegative());
const text = z.string();
export const position = z.object({ line: count, character: count });
const subject = { function: text, pass: z.optional(text), version: z.int() };

const pressureSet = z.object({
  name: text,
  limit: z.nullable(count),
  reserved: z.array(text),
  maybeReserved: z.array(text),
  pressure: z.array(count),
  steps: z.array(z.object({ position, pressure: count })),
});

const liveRange = z.object({
  name: text,
  kind: text,
  set: z.nullable(count),
  column: count,
  segments: z.array(z.object({ start: z.int(), end: z.int(), registers: z.number() })),
  writes: z.array(count),
  reads: z.array(count),
});

const registers = z.object({
  ...subject,
  rowCount: count,
  firstRow: count,
  current: z.nullable(count),
  rows: z.array(z.object({ position, text, isLabel: z.boolean() })),
  sets: z.array(pressureSet),
  ranges: z.array(liveRange),
});

const band = z.object({
  kind: text,
  address: text,
  size: z.number(),
  isScalable: z.boolean(),
  slot: text,
  holds: text,
  isEmpty: z.boolean(),
  isBelowStack: z.boolean(),
  join: text,
  pointers: z.array(z.object({ name: text, offset: count })),
  accesses: z.array(text),
  position: z.nullable(position),
});

const frame = z.object({ ...subject, status: text, bands: z.array(band), notes: z.array(text) });

export const pictureAnswers = { 'mirls.liveRanges': z.nullable(registers), 'mirls.frame': z.nullable(frame) };

export type PressureSet = z.infer<typeof pressureSet>;
export type LiveRange = z.infer<typeof liveRange>;
export type Band = z.infer<typeof band>;
export type Frame = z.infer<typeof frame>;
export type Registers = z.infer<typeof registers>;
