import { forAgent } from '../../base/notices.js';
import { listSome } from '../../base/text/quote.js';
import { where } from '../../platform/filters.js';
import type { Row, Window } from '../../ports/records-api.js';
import type { Page } from '../call/answer.js';
import type { ReadContext } from '../call/call-context.js';
import { listRows, type RowQuery } from './read-rows.js';

/** A list that `ids`, when given, narrows. An id that brings no row is named. */
export async function listByIds(
  context: ReadContext,
  entity: string,
  ids: number[] | undefined,
  query: RowQuery,
  window: Window,
): Promise<Page<Row>> {
  if (!ids) return listRows(context, entity, query, window);
  const filters = [where('id', 'in', ids), ...(query.filters ?? [])];
  const page = await listRows(context, entity, { ...query, filters }, window);
  const absent = ids.filter((id) => !page.rows.some((row) => row.id === id));
  if (absent.length > 0 && page.rows.length > 0 && !page.more && window.offset === 0) {
    context.note(
      forAgent('empty', `No matching row has the id ${listSome(absent.map(String), 30)}.`),
    );
  }
  return page;
}
