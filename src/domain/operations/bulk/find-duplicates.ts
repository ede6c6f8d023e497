import * as z from 'zod';
import { invalidArgument, SuppaError } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { fold } from '../../base/text/names.js';
import { nearestHint } from '../../base/text/nearest.js';
import { quote } from '../../base/text/quote.js';
import { entityName, paging, shortText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { entitySlots } from '../../core/read/entity-slots.js';
import { slicePage } from '../../core/read/paging.js';
import { scanRows } from '../../core/read/scan.js';
import { slotProjection, valueIn, type Slot } from '../../core/read/slots.js';
import { inLanguage, titleFieldOf, titleProjection } from '../../core/read/titles.js';
import { withoutLiveMarks } from '../../core/trimming/live-relations.js';
import { comparable } from '../../core/write/same-value.js';
import type { Row } from '../../ports/records-api.js';

const MOST_RECORDS = 200_000;
const SHOWN_IN_A_GROUP = 20;

const LEGAL_FORMS = new Set('тов тзов пп пат прат ат фоп дп ооо llc ltd inc gmbh'.split(' '));

/** Without what people type differently for one thing: case, punctuation, a legal form, the order of words. */
export function normalText(text: string): string {
  const folded = fold(text);
  if (/^\S+@\S+$/.test(folded)) return folded;
  const digits = folded.replace(/\D/g, '');
  // A Ukrainian number is written with or without its country code.
  if (/^[\d\s()+-]+$/.test(folded) && digits.length >= 7)
    return digits.replace(/^38(?=0\d{9}$)/, '');
  // In a code or a version, order and punctuation do mean something.
  const words = folded.replaceAll("'", '').match(/\d+(?:[.,/-]\d+)*|\p{L}+/gu) ?? [];
  const named = words.filter((word) => !LEGAL_FORMS.has(word));
  return (digits === '' ? named.sort() : named).join(' ') || folded;
}

function normalValue({ field }: Slot, value: Json, language: string): Json {
  const isText = field.type === 'text' || field.type === 'multi-language';
  return isText ? normalText(inLanguage(value, language) ?? '') : comparable(field, value);
}

const isEmpty = (value: Json): boolean =>
  value === null || value === '' || (Array.isArray(value) && value.length === 0);

async function comparedSlots(
  context: ReadContext,
  entity: string,
  names: string[] | undefined,
): Promise<Slot[]> {
  const title = titleFieldOf(await context.schemas.of(entity));
  if (!names && title === undefined)
    throw invalidArgument(`${entity} has no title field to compare.`, 'Give fields.');
  const slots = await entitySlots(context, entity);
  return (names ?? [title ?? '']).map((name) => {
    const slot = slots.find((one) => one.name === name);
    if (slot) return slot;
    const hint = nearestHint(
      name,
      slots.map((one) => one.name),
    );
    throw new SuppaError(
      'unknown_field',
      `${entity} has no field ${quote(name)}.${hint}`,
      `describe_entity lists the fields of ${entity}.`,
    );
  });
}

export const findDuplicates = defineOperation({
  name: 'find_duplicates',
  summary:
    'Group the records that have the same values, ignoring case, punctuation, word order and legal forms.',
  toolset: 'bulk',
  effect: 'read',
  keywords: 'duplicate same twice дублікати дублі однакові повтори',
  example: { entity_name: 'Companies' },
  input: {
    entity_name: entityName,
    fields: z
      .array(shortText)
      .min(1)
      .max(10)
      .optional()
      .describe('All must match; the title by default'),
    ...paging(),
  },
  async run({ entity_name: entity, fields: names, ...window }, context) {
    const slots = await comparedSlots(context, entity, names);
    if ((await context.records.count(entity, {})) > MOST_RECORDS)
      throw invalidArgument(
        `${entity} has over ${MOST_RECORDS} records.`,
        'Export them, and compare them there.',
      );
    const fields = {
      ...titleProjection(await context.schemas.of(entity)),
      ...(await slotProjection(context, slots)),
    };
    const groups = new Map<string, Row[]>();
    for await (const rows of scanRows(context, entity, { fields })) {
      for (const row of rows) {
        const values = slots.map((slot) => normalValue(slot, valueIn(row, slot), context.language));
        if (values.some(isEmpty)) continue;
        const key = JSON.stringify(values);
        if (!groups.get(key)?.push(row)) groups.set(key, [row]);
      }
    }
    const found = [...groups.values()]
      .filter((rows) => rows.length > 1)
      .sort((a, b) => b.length - a.length);
    if (found.length === 0)
      context.note(
        forAgent(
          'empty',
          `No two records share ${slots.map(({ name }) => name).join(' and ')}. Empty values never match.`,
        ),
      );
    const shown = found.map((rows) => ({
      count: rows.length,
      records: rows.slice(0, SHOWN_IN_A_GROUP).map((row) => withoutLiveMarks(row, fields)),
    }));
    return slicePage(context, window, shown);
  },
});
