import * as z from 'zod';
import { ERROR_CODES, SuppaError } from '../../base/errors.js';
import { NOTICE_CODES } from '../../base/notices.js';
import type { Row } from '../../ports/records-api.js';
import { jsonObject, jsonValue } from '../call/argument-types.js';
import { ROW_ACTIONS, type ChangedRow } from '../call/changed-row.js';

const VERSION = 1;

/** One preview, or one change that an agent made with none. */
const entry = z.object({
  id: z.string(),
  /** Digests of the tenant and the account, and of those with the operation and its arguments. */
  caller: z.string(),
  call: z.string(),
  operation: z.string(),
  entity: z.string(),
  /** The digest of its writes and warnings, which two previews of one change share. */
  fingerprint: z.string().optional(),
  connection: z.string().optional(),
  /** What an undo means depends on its connection, and on every change that this has made. */
  isUndo: z.boolean().optional(),
  /** Until its answer is delivered: what it wrote to. */
  reach: z.record(z.string(), z.array(z.tuple([z.number(), z.number()]))).optional(),
  /** The size and time of the files that it read. */
  files: z.string().optional(),
  time: z.number(),
  /** Who saw it first: the caller, in a preview, or only a person who was asked to approve it. */
  seenBy: z.enum(['caller', 'person']).optional(),
  /**
   * A change that was cancelled halfway is `stopped`, and one that failed halfway is `failed`. A
   * preview is `replaced` once its call was applied with other writes than it shows.
   */
  state: z.enum(['open', 'replaced', 'writing', 'stopped', 'failed', 'applied']),
  changeId: z.string().optional(),
  /** It ran to its end, but some of it was refused or left alone. */
  isPartial: z.boolean().optional(),
  endedAt: z.number().optional(),
  /** Whether the caller was still listening when the answer went out, or has gone on without it. */
  isDelivered: z.boolean().optional(),
  /** The size of its rows and its outcome, while they are kept. */
  chars: z.number(),
});

const changedRow: z.ZodType<ChangedRow> = z.object({
  action: z.enum(ROW_ACTIONS),
  entity: z.string(),
  id: z.number().optional(),
  title: z.string().nullable().optional(),
  isSchema: z.boolean().optional(),
  line: z.number().optional(),
  before: jsonObject.optional(),
  after: jsonObject.optional(),
  place: z.union([z.object({ after: z.number() }), z.object({ before: z.number() })]).optional(),
});

const keyOf = <Table extends object>(table: Table): z.ZodType<keyof Table> =>
  z.custom<keyof Table>((key) => typeof key === 'string' && key in table);

export const keptFailure = z.object({
  code: keyOf(ERROR_CODES),
  message: z.string(),
  next: z.string(),
});

export const keptNotice = z.object({
  code: keyOf(NOTICE_CODES),
  text: z.string(),
  isForPerson: z.boolean(),
  data: jsonObject.optional(),
});

const row: z.ZodType<Row> = z.object({ id: z.number() }).catchall(jsonValue);

/** What a repeat of the call needs. */
const outcome = z.object({
  answer: z
    .object({ value: jsonValue, notices: z.array(keptNotice), complete: z.boolean() })
    .optional(),
  failure: keptFailure.optional(),
  /** How far a stopped change got: the digests of all its writes, and the replies to those it sent. */
  progress: z
    .object({
      digests: z.array(z.string()),
      replies: z.record(z.string(), z.union([z.array(row), keptFailure])),
      steps: z.number(),
    })
    .optional(),
});

const FORMATS = {
  ledger: z.array(entry),
  rows: z.object({
    rows: z.array(changedRow),
    unlisted: z.partialRecord(z.enum(ROW_ACTIONS), z.number()),
  }),
  outcome,
};

export type Kept = { [Name in keyof typeof FORMATS]: z.output<(typeof FORMATS)[Name]> };
export type Entry = z.output<typeof entry>;
export type Progress = NonNullable<Kept['outcome']['progress']>;

export const wasUsed = ({ state }: Entry): boolean => state !== 'open' && state !== 'replaced';

const PARSERS: { [Name in keyof Kept]: z.ZodType<Kept[Name]> } = FORMATS;

const envelope = z.object({ version: z.number(), content: z.unknown() });

export const keptText = (content: Kept[keyof Kept]): string =>
  JSON.stringify({ version: VERSION, content });

export function readKept<Name extends keyof Kept>(name: Name, text: string): Kept[Name] {
  const { version, content } = envelope.parse(JSON.parse(text));
  if (version === VERSION) return PARSERS[name].parse(content);
  throw new SuppaError(
    'invalid_setting',
    `A newer release keeps the previews here, in version ${version}.`,
    'Upgrade this program, or give it a SUPPA_MCP_HOME of its own.',
  );
}
