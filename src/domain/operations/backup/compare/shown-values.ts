import { idOf, textAt, type Json, type JsonObject } from '../../../base/json.js';
import { toLine } from '../../../base/text/html-text.js';
import { clip } from '../../../base/text/quote.js';
import { blockText } from '../../../core/change/block-rows.js';
import type { Slot } from '../../../core/read/slots.js';
import { inLanguage } from '../../../core/read/titles.js';
import { writableValue } from '../../../core/write/same-value.js';
import { BLOCKS } from '../../../platform/entity-names.js';
import { isHtmlText, targetOf } from '../../../platform/field-kinds.js';
import type { Row } from '../../../ports/records-api.js';
import { isLive, labelOf, linksOf, ownerSlotOf, savedValue } from '../../snapshots/saved-rows.js';
import type { EntityShape } from '../../snapshots/snapshot.js';
import type { Column } from './table-pair.js';

/** Around the first difference of two long texts. */
const [LEAD, LONGEST] = [60, 400];

export type Sides = { before: Json; after: Json };

/** A relation keeps its id and its title, and a file its name. */
export function shownValue(slot: Slot, value: Json | undefined = null): Json {
  if (targetOf(slot.field) === undefined) return writableValue(slot.field, value);
  const label = slot.field.targetTitleField ?? 'id';
  const shown = (link: JsonObject): Json => ({
    id: link.id,
    [label]: link[label],
    ...(!isLive(link) && { deleted: true }),
  });
  return Array.isArray(value) ? linksOf(value).map(shown) : (linksOf(value).map(shown)[0] ?? null);
}

export function sidesOf({ from, to }: Column, before: Row, after: Row): Sides {
  const sides = {
    before: shownValue(from, savedValue(before, from)),
    after: shownValue(to, savedValue(after, to)),
  };
  if (from.name !== 'properties' || !('page' in before)) return sides;
  const texts = { before: blockText(before), after: blockText(after) };
  return texts.before === texts.after ? sides : texts;
}

/** Long values are cut to the stretch where they part. */
export function shortened({ before, after }: Sides): Sides {
  const texts = [before, after].map((value) =>
    typeof value === 'string' ? value : JSON.stringify(value),
  );
  const [old = '', now = ''] = texts;
  if (Math.max(old.length, now.length) <= LONGEST) return { before, after };
  let at = 0;
  while (at < old.length && old[at] === now[at]) at += 1;
  const cut = (text: string, value: Json): Json => {
    if (text.length <= LONGEST) return value;
    const rest = text.slice(Math.max(0, at - LEAD)).replace(/^[\uDC00-\uDFFF]/, '');
    return (at > LEAD ? '…' : '') + clip(rest, LONGEST);
  };
  return { before: cut(old, before), after: cut(now, after) };
}

/** A comment and a block have no title, and are known by how they begin. */
export function titleOfRow(
  { entity, titleField, slots }: EntityShape,
  row: Row,
  language: string,
): string | null {
  const title = titleField === undefined ? undefined : inLanguage(row[titleField], language);
  const html = slots.find(({ field, path }) => isHtmlText(field) && path.length === 1);
  const text =
    title ?? (entity === BLOCKS ? blockText(row) : html && toLine(textAt(row, html.name) ?? ''));
  return text ? clip(text, 100) : null;
}

/** The record that a row belongs to, in words. */
export function ownerOfRow(shape: EntityShape, row: Row, language: string): string | undefined {
  const slot = ownerSlotOf(shape);
  const [link] = slot ? linksOf(savedValue(row, slot)) : [];
  if (!slot || !link) return undefined;
  const title = inLanguage(labelOf(slot, link), language);
  return `${shape.owner ?? ''} ${idOf(link) ?? ''}${title ? `: ${clip(title, 100)}` : ''}`;
}
