import * as z from 'zod';
import type { BeforeImage, ChangeHeader, JournalEvent, StoredChange } from '../../ports/journal.js';
import { jsonObject, jsonValue } from '../call/argument-types.js';

const JOURNAL_VERSION = 3;

/** A change is forgotten when it is this old, or when newer ones fill this size, unless it is still open. */
export const JOURNAL_LIMITS = { bytes: 100_000_000, days: 30 };

/** Encryption makes a line longer, which must not crowd out a change that would have stayed. */
export const SEALED_JOURNAL_LIMITS = { ...JOURNAL_LIMITS, bytes: JOURNAL_LIMITS.bytes * 2 };

/** What even the smallest change counts for, so that a journal stays quick to list. */
export const leastBytesOf = ({ bytes }: typeof JOURNAL_LIMITS): number => bytes / 10_000;

/** Pruning looks at every change, so a long journal is pruned only now and then. */
export const isDueForPruning = (changes: number): boolean => changes < 500 || changes % 50 === 0;

/** A stored change is this text, with that of each event added to its end. */
export const headerText = (header: ChangeHeader): string =>
  JSON.stringify({ version: JOURNAL_VERSION, ...header });

/** The line break comes first, so that a line that was cut short spoils no other. */
export const eventText = (event: JournalEvent): string => `\n${JSON.stringify(event)}`;

const entity = z.string();
const ids = z.array(z.number());

const step = z.number().optional();

const title = z.record(z.string(), z.string()).optional();
const options = z.record(z.string(), z.boolean()).optional();
const [text, flag, limit] = [z.string().optional(), z.boolean().optional(), z.number().optional()];

// These are lazy, since every first call loads this file and only undo reads a change.

const field = z.lazy(() =>
  z.object({
    name: z.string(),
    type: z.string(),
    subType: text,
    target: text,
    title,
    required: flag,
    unique: flag,
    encrypted: flag,
    isOnlyPositive: flag,
    default: jsonValue.optional(),
    minLength: limit,
    maxLength: limit,
    minValue: limit,
    maxValue: limit,
    decimalPlaces: limit,
    options,
  }),
);

const entityChanges = z.object({ title, titleField: text, options });

const image: z.ZodType<BeforeImage> = z.lazy(() =>
  z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('create'), entity, isCopy: flag }),
    z.object({
      kind: z.literal('update'),
      entity,
      id: z.number(),
      before: jsonObject,
      after: jsonObject,
      implied: jsonObject.optional(),
    }),
    z.object({ kind: z.enum(['remove', 'restore']), entity, ids }),
    z.object({
      kind: z.literal('move'),
      entity,
      ids,
      within: z.object({ field: z.string(), id: z.number() }),
      order: ids,
    }),
    z.object({ kind: z.literal('field'), entity, before: field, after: field }),
    z.object({ kind: z.literal('entity'), entity, before: entityChanges, after: entityChanges }),
    z.object({ kind: z.literal('gap'), entity, reason: z.string() }),
  ]),
);

const event: z.ZodType<JournalEvent> = z.lazy(() =>
  z.discriminatedUnion('event', [
    z.object({ event: z.literal('intent'), step, images: z.array(image) }),
    z.object({ event: z.literal('done'), step, created: ids }),
    z.object({ event: z.literal('failed'), step }),
    z.object({
      event: z.literal('stamped'),
      entity,
      updatedAt: z.string(),
      ids: z.array(z.tuple([z.number(), z.number()])).optional(),
    }),
    z.object({ event: z.literal('ended'), steps: z.number() }),
    z.object({ event: z.literal('final'), reason: z.string() }),
    z.object({ event: z.literal('marked'), state: z.enum(['applied', 'undone', 'partly_undone']) }),
  ]),
);

const firstLine = z.lazy(() =>
  z.object({
    version: z.number(),
    id: z.string(),
    time: z.string(),
    tenant: z.string(),
    operation: z.string(),
    target: z.object({ entity, id: z.number().nullable(), title: z.string().nullable() }),
    undoes: z.string().optional(),
    connection: z.string().optional(),
  }),
);

/** A kill can cut a line short. */
function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** Nothing, if even the first line is not whole. */
export function readChange(stored: string): StoredChange | undefined {
  const [first, ...rest] = stored.split('\n').filter(Boolean).map(parsed);
  const head = firstLine.safeParse(first).data;
  if (!head) return undefined;
  const { version, ...header } = head;
  const events = rest.flatMap((line) => event.safeParse(line).data ?? []);
  if (version <= JOURNAL_VERSION)
    return { header, events, ...(events.length < rest.length && { isDamaged: true }) };
  const reason = `A newer release journalled it, in version ${version}.`;
  return {
    header,
    events: [
      { event: 'final', reason },
      { event: 'intent', images: [] },
      { event: 'done', created: [] },
    ],
  };
}
