import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { invalidArgument, messageOf, unlessRefused } from '../../base/errors.js';
import { someText } from '../../core/call/argument-types.js';
import type { FileContext } from '../../core/call/call-context.js';
import {
  fieldName,
  LIMITS,
  noRepeatedNames,
  resolveType,
} from '../../core/write/fields/field-input.js';
import { shownTitle, titleInput } from '../../core/write/fields/titles-in-languages.js';
import { bytesOf } from '../files/count-bytes.js';
import { chosen } from './chosen-entities.js';
import type { MigrationPlan, Planned } from './migration-plan.js';

const KIND = 'suppa-migration-plan';
const VERSION = 1;
const MAX_FILE_BYTES = 20_000_000;
const MENDS =
  'Mend the file, or write a new one with output_file. docs/migration.md has its format.';

const planned = {
  sameAs: z.union([someText, z.literal(false)], 'must be a name in 2.0, or false').optional(),
  maybe: z.array(z.string()).optional(),
  v1Name: z.string().optional(),
  v1Alias: z.string().optional(),
  title: titleInput.optional(),
};

const fieldShape = z
  .strictObject({
    name: fieldName,
    ...planned,
    type: z.string(),
    target: z.string().optional(),
    required: z.boolean().optional(),
    readOnly: z.boolean().optional(),
    maxLength: z.int().positive().optional(),
    decimalPlaces: LIMITS.decimalPlaces,
    values: z.array(someText).optional(),
  })
  .superRefine(({ name, type, target, values }, context) => {
    resolveType({ name, type, target, values: values?.map((value) => ({ value })) }, context);
  });

const entityShape = z.strictObject({
  name: z.string().regex(/^\w{1,100}$/, 'must be Latin letters, digits or underscores'),
  ...planned,
  parent: z.string().optional(),
  titleField: z.string().optional(),
  fields: z.array(fieldShape).superRefine(noRepeatedNames),
});

const headShape = z.object({
  kind: z.literal(KIND, `must be "${KIND}": only a plan that output_file wrote here can be run`),
  version: z.literal(VERSION, `must be ${VERSION}, the only one that this release reads`),
});

const fileShape = z.strictObject({
  ...headShape.shape,
  entities: z.array(entityShape).superRefine(noRepeatedNames),
  unmapped: z.array(z.string()).default([]),
  lost: z.array(z.string()).default([]),
});

function jsonOf(text: string, path: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw invalidArgument(`${path} is not JSON: ${messageOf(error)}.`, MENDS);
  }
}

function parsed<Value>(shape: z.ZodType<Value>, content: unknown, path: string): Value {
  const result = shape.safeParse(content);
  if (result.success) return result.data;
  const faults = result.error.issues
    .slice(0, 5)
    .map((issue) => `${toDotPath(issue.path)} ${issue.message.replace(/\.$/, '')}.`.trim());
  throw invalidArgument(`${path}: ${faults.join(' ')}`, MENDS);
}

export async function readPlan(
  { disk }: FileContext,
  path: string,
  wanted: string[] | undefined,
): Promise<MigrationPlan> {
  const content = jsonOf(await disk.readText(path, MAX_FILE_BYTES), path);
  // Another kind of file would otherwise be answered with a fault for each of its keys.
  parsed(headShape, content, path);
  const { entities: all, unmapped, lost } = parsed(fileShape, content, path);
  const entities = chosen(all, wanted);
  return { entities, others: all.filter((one) => !entities.includes(one)), unmapped, lost };
}

/** An open question stands next to the name, where it is seen. */
function shown({ name, sameAs, maybe, ...rest }: Planned): object {
  return { name, sameAs, maybe, ...rest, title: rest.title && shownTitle(rest.title) };
}

/** An earlier plan is replaced, as the vendor's tool does it. Any other file needs `overwrite`. */
export async function writePlan(
  { disk }: FileContext,
  { entities, unmapped, lost }: MigrationPlan,
  { path, overwrite }: { path: string; overwrite: boolean | undefined },
): Promise<string> {
  const file = {
    kind: KIND,
    version: VERSION,
    entities: entities.map((entity) => ({ ...shown(entity), fields: entity.fields.map(shown) })),
    unmapped,
    lost,
  };
  const old = (await unlessRefused(disk.readText(path, MAX_FILE_BYTES))) ?? '';
  const isPlan = new RegExp(`^\\s*\\{\\s*"kind":\\s*"${KIND}"`).test(old);
  const to = { path, name: 'migration-plan.json', overwrite: overwrite ?? isPlan };
  return (await disk.save(to, bytesOf(`${JSON.stringify(file, undefined, 2)}\n`))).path;
}
