import type { ReadContext } from '../../core/call/call-context.js';
import { readRows } from '../../core/read/read-rows.js';
import { titleOf, titleProjection } from '../../core/read/titles.js';
import { anyOf, where } from '../../platform/filters.js';
import { attachedIn, FILE_NAME, holdsFiles } from '../files/file-fields.js';
import { MOST_ENTITIES, ownEntities, readSources, refOf } from './sources.js';

const MOST_RECORDS = 100;

type Holder = { id: string; title: string | null; field: string };

async function holdersIn(
  context: ReadContext,
  entity: string,
  fileIds: number[],
): Promise<[fileId: number, Holder][]> {
  const schema = await context.schemas.of(entity);
  const fields = schema.fields.filter(holdsFiles).map(({ name }) => name);
  if (fields.length === 0) return [];
  const query = {
    filters: [anyOf(...fields.map((field) => where(`${field}.id`, 'in', fileIds)))],
    defaults: {
      ...titleProjection(schema),
      ...Object.fromEntries(fields.map((field) => [field, FILE_NAME])),
    },
  };
  const rows = await readRows(context, entity, query, { limit: MOST_RECORDS, offset: 0 });
  return rows.flatMap((row) => {
    const record = { id: refOf(entity, row.id), title: titleOf(row, schema, context.language) };
    return fields.flatMap((field) =>
      attachedIn(row[field]).map(({ id }): [number, Holder] => [id, { ...record, field }]),
    );
  });
}

/** A file does not say whose it is, so the tasks and records that a search covers are asked. */
export async function holdersOf(
  context: ReadContext,
  fileIds: number[],
  named: string[] | undefined,
): Promise<Map<number, Holder[]>> {
  const holders = new Map<number, Holder[]>();
  if (fileIds.length === 0) return holders;
  const entities = named ?? ['Tasks', ...(await ownEntities(context)).slice(0, MOST_ENTITIES)];
  const found = await readSources(
    context,
    entities.map((entity) => [`files of ${entity}`, () => holdersIn(context, entity, fileIds)]),
    true,
  );
  for (const [id, holder] of found) holders.set(id, [...(holders.get(id) ?? []), holder]);
  return holders;
}
