import { SuppaError, unlessRefused } from '../../base/errors.js';
import { fold } from '../../base/text/names.js';
import { listSome, quote } from '../../base/text/quote.js';
import { legacyId } from '../../core/call/argument-types.js';
import type { LegacyApi, LegacyEntity } from '../../ports/legacy-api.js';

const SURELY_AN_ID = /^(\d+|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})$/i;

type Named = { id: string; names: string[] };

export const namesOf = ({ alias, title }: LegacyEntity): string[] => [
  ...(alias === undefined ? [] : [alias]),
  ...Object.values(title),
];

function idAmong(items: Named[], typed: string, kind: string, next: string): string {
  if (items.some(({ id }) => id === typed)) return typed;
  const ids = items
    .filter(({ names }) => names.map(fold).includes(fold(typed)))
    .map(({ id }) => id);
  if (ids.length > 1)
    throw new SuppaError(
      'ambiguous',
      `${quote(typed)} names more than one 1.0 ${kind}: ${listSome(ids)}.`,
      'Give the id of the one that is meant.',
    );
  if (ids[0] !== undefined) return ids[0];
  throw new SuppaError('not_found', `Suppa 1.0 has no ${kind} ${quote(typed)}.`, next);
}

export async function entityIdOf(legacy: LegacyApi, typed: string): Promise<string> {
  if (SURELY_AN_ID.test(typed)) return typed;
  const named = (await legacy.entities()).map((one) => ({ id: one.id, names: namesOf(one) }));
  return idAmong(named, typed, 'entity', 'read_v1_entities lists them.');
}

export async function enumIdOf(legacy: LegacyApi, typed: string): Promise<string> {
  if (SURELY_AN_ID.test(typed)) return typed;
  // Without the listing, whatever can be an id is still tried as one.
  const listed = legacyId.safeParse(typed).success
    ? await unlessRefused(legacy.enums())
    : await legacy.enums();
  if (!listed) return typed;
  const named = listed.map(({ id, name }) => ({ id, names: [name] }));
  return idAmong(named, typed, 'enum', 'Give the enumId that read_v1_entity_props shows.');
}
