import { stringify } from 'safe-stable-stringify';
import { isBlank, type Json } from '../../../base/json.js';
import { digestOf } from '../../../base/text/digest.js';
import { isUnique } from '../../../core/load/keys.js';
import { isSetByTenant } from '../../../core/read/entity-slots.js';
import type { Slot } from '../../../core/read/slots.js';
import { textsOf } from '../../../core/read/titles.js';
import { comparable } from '../../../core/write/same-value.js';
import { isToOne, targetOf } from '../../../platform/field-kinds.js';
import { holdsMentions, withMentions } from '../../../platform/mention-links.js';
import type { Row } from '../../../ports/records-api.js';
import { isForFiles } from '../../bulk/copy/tenant-table.js';
import { isLive, labelOf, linksOf, savedValue } from '../../snapshots/saved-rows.js';
import { identityOf } from './known-pairs.js';
import { isClosing, type Column, type TablePair } from './table-pair.js';

/** What a record can be known by where its id says nothing. Each key is within its owner. */
export interface Likeness {
  id: number;
  identity: string;
  isLive: boolean;
  /** One for each unique field, or nothing where that is empty. */
  uniques: (string | undefined)[];
  /** All its values, with related records by their titles. */
  whole: string;
  /** Its values but the relations. Missing where those would say too little. */
  plain: string | undefined;
  title: string | undefined;
  /** Its parent, its workflow or its project. */
  place: string;
}

type Side = keyof Column;

function portable(row: Row, slot: Slot): Json {
  const value = savedValue(row, slot) ?? null;
  if (targetOf(slot.field) === undefined)
    return comparable(
      slot.field,
      holdsMentions(value) ? withMentions(value, () => undefined) : value,
    );
  const labels = linksOf(value)
    .filter(isLive)
    .map((link) => textsOf(labelOf(slot, link)).sort().join());
  return labels.length === 0 ? null : labels.sort();
}

/** `ownerOf` gives the same text for a row's owner on both sides. */
export function likenessReader(
  table: TablePair,
  side: Side,
  ownerOf: (row: Row) => string,
): (row: Row) => Promise<Likeness> {
  const { entity, owner, before } = table;
  const isLink = ({ to }: Column): boolean => targetOf(to.field) !== undefined;
  // What a restore writes last, or the tenant works out, may be missing from a record that it made.
  const telling = table.columns.filter(
    (column) =>
      column !== owner &&
      !isSetByTenant(column.to) &&
      !isForFiles(column.to) &&
      !isClosing(entity, column) &&
      column.to.name !== 'plainDescription',
  );
  const plain = telling.filter((column) => !isLink(column) && column.to.path.length === 1);
  const uniques = plain.filter(({ to }) => isUnique(to));
  const places = telling.filter(
    ({ to }) => isToOne(to.field) && [entity, 'Projects'].includes(targetOf(to.field) ?? ''),
  );
  const titled = table.columns.find(({ from }) => from.name === before.titleField);
  return async (row) => {
    const values = new Map(telling.map((column) => [column, portable(row, column[side])]));
    const within = ownerOf(row);
    const keyOf = (columns: Column[]): Promise<string> =>
      digestOf(stringify([within, columns.map((column) => values.get(column))]));
    const hasText = plain.some((column) =>
      textsOf(values.get(column)).some((text) => /\p{L}/u.test(text)),
    );
    const title = titled && textsOf(savedValue(row, titled[side])).sort().join();
    const place = places.map((column) => values.get(column));
    const [whole, plainKey] = await Promise.all([
      keyOf(telling),
      hasText || owner ? keyOf(plain) : undefined,
    ]);
    return {
      id: row.id,
      identity: identityOf(row),
      isLive: isLive(row),
      uniques: uniques.map((column) =>
        isBlank(values.get(column)) ? undefined : stringify([within, values.get(column)]),
      ),
      whole,
      plain: plainKey,
      title: title ? `${within} ${title}` : undefined,
      place: place.every((one) => one === null) ? '' : stringify(place),
    };
  };
}
