import { idRanges } from '../../../base/text/quote.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import type { TableSurvey } from '../../../core/load/table-survey.js';
import { PAGE_SIZE } from '../../../core/read/paging.js';
import { rowsById } from '../../../core/read/read-rows.js';
import { scanRows } from '../../../core/read/scan.js';
import { slotProjection } from '../../../core/read/slots.js';
import { titleProjection } from '../../../core/read/titles.js';
import type { Row } from '../../../ports/records-api.js';

const MOST_NAMED = 1000;
const MOST_TITLED = 10;

/** `ids` are ranges, of the first thousand. */
export type Lacking = { count: number; ids: string; sample: Row[] };

/** The live records that no row matched. Nothing, if a refused row may stand for one of them. */
export async function lackingRecords(
  context: ReadContext,
  { table: { entity, keys }, rows, matcher, target }: TableSurvey,
): Promise<Lacking | undefined> {
  if (keys.length === 0 || rows.length === 0) return undefined;
  if (rows.some(({ action, id }) => action === 'refused' && id === undefined)) return undefined;
  const count = (await target.countLive()) - matcher.liveTaken;
  if (count <= 0) return undefined;
  const ids: number[] = [];
  for await (const page of scanRows(
    context,
    entity,
    { fields: {} },
    { largePages: matcher.liveTaken > PAGE_SIZE },
  )) {
    for (const { id } of page) if (!matcher.taken.has(id)) ids.push(id);
    if (ids.length >= Math.min(count, MOST_NAMED)) break;
  }
  const defaults = {
    ...titleProjection(await context.schemas.of(entity)),
    ...(await slotProjection(context, keys.flat())),
  };
  const sample = await rowsById(context, entity, ids.slice(0, MOST_TITLED), { defaults });
  return {
    count,
    ids: idRanges(ids.slice(0, MOST_NAMED), MOST_NAMED),
    sample: [...sample.values()],
  };
}
