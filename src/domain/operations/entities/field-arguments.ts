import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import { fold } from '../../base/text/names.js';
import { quote } from '../../base/text/quote.js';
import { jsonValue } from '../../core/call/argument-types.js';
import { ENVELOPE } from '../../platform/field-kinds.js';
import type { FieldSnapshot } from './snapshot.js';

export interface FieldArgument {
  name: string;
  field: FieldSnapshot;
  type: z.ZodType;
}

/** The tools' own arguments, the command's flags, and what a shared server hides as local. */
const TAKEN = [
  'record_id',
  'clear',
  'confirm',
  'preview_id',
  'tenant',
  'search',
  'order_by',
  'limit',
  'offset',
  'filters_json',
  'format',
  'all',
  'args',
  'args_file',
  'args_stdin',
  'pretty',
  'yes',
  'help',
  'file_path',
  'output_path',
  'overwrite',
];

const TYPES: Record<FieldSnapshot['kind'], () => z.ZodType> = {
  text: z.string,
  integer: z.int,
  number: z.number,
  boolean: z.boolean,
  time: z.string,
  json: () => z.custom(),
  one: z.string,
  many: () => z.array(z.string()),
};

function nameOf({ name, kind }: FieldSnapshot): string {
  const plain = name.replace(`${ENVELOPE}.`, 'custom_') + (kind === 'json' ? '_json' : '');
  const isMisleading = TAKEN.includes(plain) || (kind !== 'json' && plain.endsWith('_json'));
  return isMisleading ? `${plain}_field` : plain;
}

function descriptionOf({ name, title, kind, target, values }: FieldSnapshot): string | undefined {
  const parts = [
    title !== undefined && fold(title).replaceAll(' ', '') !== fold(name) && title,
    target !== undefined && `${target} by id or title`,
    kind === 'many' && values && `Of ${values.join(', ')}`,
    kind === 'time' && 'A date, an ISO time, today or +3d',
  ];
  return parts.filter(Boolean).join('. ') || undefined;
}

/** An enum's values are published but not enforced here, since the tenant may have gained some. */
export function fieldArguments(fields: FieldSnapshot[]): FieldArgument[] {
  return fields
    .map((field) => ({
      name: nameOf(field),
      field,
      type: TYPES[field.kind]().meta({
        description: descriptionOf(field),
        ...(field.kind === 'one' && field.values && { enum: field.values }),
      }),
    }))
    .filter(({ name }) => /^\w{1,59}$/.test(name));
}

/** The given arguments as values by field. A cleared field is null. */
export function valuesOf(fields: FieldArgument[], args: Record<string, unknown>): JsonObject {
  const cleared = z.array(z.string()).default([]).parse(args.clear);
  const stranger = cleared.find(
    (name) => args[name] !== undefined || !fields.some((field) => field.name === name),
  );
  if (stranger !== undefined)
    throw invalidArgument(
      `clear names ${quote(stranger)}, which is no field or is also given.`,
      'Name other arguments of this tool.',
    );
  const [own, custom]: [JsonObject, JsonObject] = [{}, {}];
  for (const { name, field } of fields) {
    const value = cleared.includes(name) ? null : args[name];
    const [first = '', second] = field.name.split('.');
    if (value !== undefined)
      (second === undefined ? own : custom)[second ?? first] = jsonValue.parse(value);
  }
  return Object.keys(custom).length > 0 ? { ...own, [ENVELOPE]: custom } : own;
}
