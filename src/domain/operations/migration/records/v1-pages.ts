import { SuppaError } from '../../../base/errors.js';
import type { LegacyApi, LegacyRow } from '../../../ports/legacy-api.js';

const PAGE = 500;
const MOST_CHECKS = 5;

type V1Entity = { entity: string; entityId: string };

const unsteady = ({ entity }: V1Entity): SuppaError =>
  new SuppaError(
    'bad_reply',
    `The pages of ${entity} in Suppa 1.0 keep changing, so some rows cannot be read.`,
    'Call again while nobody is changing that entity in 1.0.',
  );

/** By offset, since how 1.0 sorts is unknown. */
async function* pages(
  legacy: LegacyApi,
  of: V1Entity,
  props: string[],
): AsyncGenerator<{ offset: number; rows: LegacyRow[] }> {
  const seen = new Set<string>();
  for (let offset = 0; ;) {
    const rows = await legacy.rows(of.entityId, props, { limit: PAGE, offset });
    if (rows.length === 0) return;
    for (const { id } of rows) seen.add(id);
    // A tenant that ignored the offset would be read for ever.
    if (offset + rows.length > 2 * seen.size + PAGE) throw unsteady(of);
    yield { offset, rows };
    offset += rows.length;
  }
}

/**
 * Every row, once. A row that is deleted meanwhile moves another onto a page that was read already,
 * so the ids are listed again at the end, and the pages that have a new one are read again.
 */
export async function* everyV1Row(
  legacy: LegacyApi,
  of: V1Entity,
  props: string[],
): AsyncGenerator<LegacyRow[]> {
  const seen = new Set<string>();
  const unseen = (rows: LegacyRow[]): LegacyRow[] =>
    rows.filter(({ id }) => seen.size < seen.add(id).size);
  for await (const { rows } of pages(legacy, of, props)) yield unseen(rows);
  if (seen.size === 0) return;
  for (let check = 0; check < MOST_CHECKS; check += 1) {
    let isWhole = true;
    for await (const { offset, rows } of pages(legacy, of, ['id'])) {
      if (rows.every(({ id }) => seen.has(id))) continue;
      isWhole = false;
      yield unseen(await legacy.rows(of.entityId, props, { limit: PAGE, offset }));
    }
    if (isWhole) return;
  }
  throw unsteady(of);
}
