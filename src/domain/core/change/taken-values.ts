import { inBatches } from '../../base/batches.js';
import { unlessRefused } from '../../base/errors.js';
import { forPerson, type Remark } from '../../base/notices.js';
import { listSome, quote } from '../../base/text/quote.js';
import { where } from '../../platform/filters.js';
import type { Projection } from '../../platform/projection.js';
import type { ReadContext } from '../call/call-context.js';
import type { ChangedRow } from '../call/changed-row.js';
import { scanRows } from '../read/scan.js';

const VALUES_AT_ONCE = 500;

type Plain = string | number;
const isPlain = (value: unknown): value is Plain =>
  typeof value === 'string' || typeof value === 'number';

/** The values that two rows would share, or that a record outside these rows holds. */
async function clashes(
  context: ReadContext,
  { entity, name }: Record<'entity' | 'name', string>,
  rows: ChangedRow[],
): Promise<Plain[]> {
  const writers = rows.filter(
    ({ action, after }) => action === 'delete' || after?.[name] !== undefined,
  );
  const freed = new Set(writers.map(({ id }) => id));
  const [seen, taken] = [new Set<Plain>(), new Set<Plain>()];
  for (const { after } of writers) {
    const value = after?.[name];
    if (isPlain(value)) (seen.has(value) ? taken : seen).add(value);
  }
  for (const values of inBatches([...seen], VALUES_AT_ONCE)) {
    const fields: Projection = { id: true, [name]: true };
    const query = { filters: [where(name, 'in', values)], fields };
    for await (const page of scanRows(context, entity, query))
      for (const { id, [name]: value } of page)
        if (!freed.has(id) && isPlain(value)) taken.add(value);
  }
  return [...taken];
}

/** A rehearsal sends nothing, so it does not meet the tenant's refusal of a unique value. */
export async function takenValues(context: ReadContext, all: ChangedRow[]): Promise<Remark[]> {
  const warnings: Remark[] = [];
  const records = all.filter(({ isSchema }) => !isSchema);
  for (const entity of new Set(records.flatMap((row) => (row.after ? row.entity : [])))) {
    const rows = records.filter((row) => row.entity === entity);
    const { fields = [] } = (await unlessRefused(context.schemas.of(entity))) ?? {};
    for (const { name, definition, isEncrypted } of fields) {
      if (!definition.unique || isEncrypted) continue;
      const taken = (await unlessRefused(clashes(context, { entity, name }, rows))) ?? [];
      if (taken.length === 0) continue;
      const some = listSome(
        taken.map((value) => quote(value)),
        5,
      );
      warnings.push(
        forPerson(
          'risk',
          `${entity}.${name} is unique, so the tenant will refuse a row that repeats ${some}.`,
          `Поле ${entity}.${name} унікальне, тож рядок, який повторює ${some}, буде відхилено.`,
          { field: name, count: taken.length },
        ),
      );
    }
  }
  return warnings;
}
