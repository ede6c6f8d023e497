import { stringify } from 'safe-stable-stringify';
import * as z from 'zod';
import { invalidArgument, type SuppaError } from '../../base/errors.js';
import { omitKeys, type JsonObject } from '../../base/json.js';
import { digestOf } from '../../base/text/digest.js';
import { jsonObject, jsonValue } from '../../core/call/argument-types.js';
import { originOf } from '../../core/settings/origins.js';
import { isBackupId } from '../../platform/backup-ids.js';
import type { BackupFolder } from '../../ports/backups.js';
import { bytesUpTo } from '../files/count-bytes.js';

const VERSION = 1;

export const PARTS = {
  manifest: 'manifest.json',
  schema: 'schema.json',
  fields: 'fields.json',
  files: 'files.jsonl',
  order: 'blocks.jsonl',
  records: (entity: string): string => `records/${entity}.jsonl`,
  file: (id: number): string => `files/${id}`,
};

const count = z.int().nonnegative();
const checksum = z.object({ bytes: count, sha256: z.string() });
const title = z.record(z.string(), z.string());
/** Paths are made from these names, and never read from a backup. */
const name = z.string().regex(/^[\p{L}\p{N}_]+$/u);
const gap = z.object({ entity: z.string().optional(), what: z.string(), reason: z.string() });

const manifestShape = z.object({
  version: z.literal(VERSION),
  id: z.string().refine(isBackupId),
  tenant: z.string().refine((origin) => originOf(origin) === origin),
  account: z.string().nullable(),
  /** It has every change made before `settled`, and may have some made until `finished`. */
  window: z.object({
    started: z.iso.datetime(),
    settled: z.iso.datetime(),
    finished: z.iso.datetime(),
  }),
  entity_names: z.array(name).nullable(),
  skip_files: z.boolean(),
  /** `rows` includes the `deleted` ones. */
  tables: z.array(
    z.object({ entity: name, rows: count, deleted: count, last_id: count, read_again: count }),
  ),
  files: z.object({ count, bytes: count }),
  parts: z.record(z.string(), checksum),
  /** What could not be read. A backup with none is complete. */
  unread: z.array(gap),
  /** What stays out on purpose. */
  left_out: z.array(gap),
});

const savedField = z.object({
  id: z.number().optional(),
  name: z.string(),
  type: z.string(),
  subType: z.string().optional(),
  target: z.string().optional(),
  /** The field of the related record that stands beside its id. */
  label: z.string().optional(),
  title,
  isCustom: z.boolean().optional(),
  isClientField: z.boolean().optional(),
  isList: z.boolean().optional(),
  unique: z.boolean().optional(),
  readOnly: z.boolean().optional(),
  decimalPlaces: z.number().optional(),
  values: z.array(z.object({ id: z.number(), value: z.string(), title: jsonValue })).optional(),
});

export const fieldsShape = z.object({
  /** The owner of every entity that has one, saved or not, since the entity lists go by owners. */
  owners: z.record(name, name),
  entities: z.array(
    z.object({
      entity: name,
      title,
      titleField: z.string().optional(),
      isTabularPart: z.boolean(),
      isClientEntity: z.boolean(),
      fields: z.array(savedField),
    }),
  ),
});

export const savedFileShape = checksum.extend({
  id: z.int().positive(),
  name: z.string(),
  updatedAt: z.string().nullable(),
});

export const orderShape = z.object({ page: z.int(), blocks: z.array(z.int()) });

export type Manifest = z.output<typeof manifestShape>;
export type Gap = z.output<typeof gap>;
export type SavedFields = z.output<typeof fieldsShape>;
export type SavedField = z.output<typeof savedField>;
export type SavedAttachment = z.output<typeof savedFileShape>;

export const damaged = ({ path }: BackupFolder, why: string): SuppaError =>
  invalidArgument(
    `The backup ${path} is damaged: ${why}.`,
    'Use another one. list_backups shows them.',
  );

/** The parser's own message would quote the backup's data. */
export function parsedPart<Value>(
  folder: BackupFolder,
  part: string,
  text: string,
  shape: z.ZodType<Value>,
): Value {
  try {
    return shape.parse(JSON.parse(text));
  } catch {
    throw damaged(folder, `${part} cannot be read`);
  }
}

const LARGEST_TEXT = 50_000_000;

export async function textOfPart(folder: BackupFolder, part: string): Promise<string> {
  const bytes = await bytesUpTo(folder.read(part), LARGEST_TEXT);
  if (bytes) return new TextDecoder().decode(bytes);
  throw damaged(folder, `${part} is over ${LARGEST_TEXT / 1e6} MB`);
}

const checksumOf = (manifest: JsonObject): Promise<string> =>
  digestOf(stringify(omitKeys(manifest, ['checksum'])));

export async function manifestText(content: Omit<Manifest, 'version'>): Promise<string> {
  const manifest = { version: VERSION, ...content };
  return `${JSON.stringify({ ...manifest, checksum: await checksumOf(manifest) }, undefined, 2)}\n`;
}

export async function readManifest(folder: BackupFolder): Promise<Manifest> {
  if ((await folder.sizeOf(PARTS.manifest)) === undefined)
    throw damaged(folder, `it has no ${PARTS.manifest}`);
  const text = await textOfPart(folder, PARTS.manifest);
  const raw = parsedPart(folder, PARTS.manifest, text, jsonObject);
  if (typeof raw.version === 'number' && raw.version > VERSION)
    throw invalidArgument(
      `The backup ${folder.path} has version ${raw.version}, and this release reads up to ${VERSION}.`,
      'Upgrade suppa-mcp-2.',
    );
  const manifest = parsedPart(folder, PARTS.manifest, text, manifestShape);
  if (raw.checksum === (await checksumOf(raw))) return manifest;
  throw damaged(folder, `${PARTS.manifest} does not match its checksum`);
}
