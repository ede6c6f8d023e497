import * as z from 'zod';
import { invalidArgument, SuppaError, unlessRefused } from '../../base/errors.js';
import {
  idOf,
  isJsonObject,
  mapValues,
  objectOr,
  objectsIn,
  textAt,
  type JsonObject,
} from '../../base/json.js';
import { jsonObject, jsonValue, shortText } from '../../core/operation/argument-types.js';
import type { CallContext } from '../../core/operation/call-context.js';
import type { Step, Target } from '../../core/operation/plan.js';
import { getRow } from '../../core/read/read-rows.js';
import { inLanguage } from '../../core/read/titles.js';
import { currentUser } from '../../core/session/current-user.js';
import type { Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';
import { gridOf, listIn, MOST_COLUMNS } from './layout.js';

const FORM_TYPES = ['elementForm', 'listForm', 'customForm', 'dashboard', 'webform'] as const;

export const formType = z.enum(FORM_TYPES);
export const gridColumns = z.int().min(1).max(MOST_COLUMNS);
export const fieldNames = z
  .array(shortText)
  .min(1)
  .max(500)
  .optional()
  .describe("By default the tenant's own fields");

export const elementsArgument = jsonValue
  .transform(listIn)
  .pipe(z.array(jsonObject, 'must be a list of elements').max(2000))
  .describe('Elements; missing ids and positions are filled in');

export const FORM_SUMMARY: Projection = {
  name: true,
  alias: true,
  type: true,
  isPublic: true,
  entity: { id: true, name: true },
  lockedBy: { id: true, fullName: true },
};

export interface StoredForm {
  row: Row;
  entity: string | undefined;
  target: Target;
  /** Of the `data` column, whose keys the platform spells formShema and formModul. */
  data: JsonObject;
  elements: JsonObject[];
  columns: number;
}

/** Builds before 2.1 have no `schema` column. */
export async function layoutColumns({ schemas }: CallContext): Promise<Projection> {
  const { fields } = await schemas.of('Forms');
  return { data: true, ...(fields.some(({ name }) => name === 'schema') && { schema: true }) };
}

export async function readForm(context: CallContext, id: number): Promise<StoredForm> {
  const row = await getRow(context, 'Forms', id, {
    defaults: { ...FORM_SUMMARY, ...(await layoutColumns(context)) },
  });
  const data = objectOr(row.data);
  const target = { entity: 'Forms', id, title: inLanguage(row.name, context.language) ?? null };
  return {
    row,
    target,
    entity: textAt(row, 'entity', 'name'),
    data,
    elements: objectsIn(data.formShema),
    columns: gridOf(data) ?? MOST_COLUMNS,
  };
}

export async function readUnlockedForm(context: CallContext, id: number): Promise<StoredForm> {
  const form = await readForm(context, id);
  const editor = idOf(form.row.lockedBy);
  if (editor === undefined || editor === (await unlessRefused(currentUser(context)))?.id)
    return form;
  const name = textAt(form.row, 'lockedBy', 'fullName') ?? `user ${editor}`;
  throw new SuppaError(
    'conflict',
    `Form ${id} is being edited by ${name}. Nothing was written.`,
    'Ask them to close it, then call again.',
  );
}

export function assertLaidOutInData({ row, data }: StoredForm): void {
  const isReadable =
    data.formShema === undefined
      ? row.schema == null
      : Array.isArray(data.formShema) &&
        data.formShema.every(isJsonObject) &&
        (data.formShema.length > 0 || objectsIn(listIn(row.schema)).length === 0);
  if (isReadable && (row.data == null || isJsonObject(row.data))) return;
  throw new SuppaError(
    'conflict',
    `Form ${row.id} keeps no list of elements in its data column.`,
    'Read it with get_form. write_form_draft edits the schema column.',
  );
}

export function assertGridSize(settings: JsonObject | undefined): void {
  if (gridColumns.nullish().safeParse(settings?.columnsNumber).success) return;
  throw invalidArgument(
    `columnsNumber must be a whole number from 1 to ${MOST_COLUMNS}.`,
    'Correct settings_json.',
  );
}

export function formUpdate({ row }: StoredForm, values: JsonObject): Step {
  return {
    kind: 'update',
    entity: 'Forms',
    id: row.id,
    values,
    before: mapValues(values, (_value, column) => row[column] ?? null),
  };
}
