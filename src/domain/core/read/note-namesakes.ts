import { unlessRefused } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import { forPerson } from '../../base/notices.js';
import { fold } from '../../base/text/names.js';
import { listSome, quote } from '../../base/text/quote.js';
import type { Filter } from '../../platform/filters.js';
import type { ReadContext } from '../call/call-context.js';
import { readRows, type RowQuery } from './read-rows.js';
import { textsOf } from './titles.js';

export interface Newcomer {
  entity: string;
  /** Such as "workspace". */
  noun: string;
  name: Json;
  /** The rows that it could be mistaken for. All by default. */
  among?: Filter[];
}

/** The platform lets two of these share a name, so a call that is made twice would pass unnoticed. */
export async function noteNamesakes(
  context: ReadContext,
  { entity, noun, name, among = [] }: Newcomer,
): Promise<void> {
  const names = textsOf(name).map(fold);
  const query: RowQuery = { filters: among, defaults: { name: true } };
  const rows = await unlessRefused(
    readRows(context, entity, query, { limit: Infinity, offset: 0 }),
  );
  const sharedBy = (other: Json | undefined): string | undefined =>
    textsOf(other).find((text) => names.includes(fold(text)));
  const twins = rows?.filter((row) => sharedBy(row.name) !== undefined) ?? [];
  if (twins.length === 0) return;
  const ids = listSome(twins.map(({ id }) => String(id)));
  context.note(
    forPerson(
      'risk',
      `The ${noun} ${quote(sharedBy(twins[0]?.name))} exists already (id ${ids}). This is another of that name.`,
      `Назва ${quote(sharedBy(twins[0]?.name))} уже існує (id ${ids}). Це ще один запис із такою назвою.`,
    ),
  );
}
