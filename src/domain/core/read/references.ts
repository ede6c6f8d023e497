import { unlessRefused } from '../../base/errors.js';
import { forPerson, type Remark } from '../../base/notices.js';
import { listSome } from '../../base/text/quote.js';
import { AUTOMATIONS } from '../../platform/entity-names.js';
import { isFarSide, targetOf } from '../../platform/field-kinds.js';
import { where, type Filter } from '../../platform/filters.js';
import type { AutomationSummary } from '../../ports/automations.js';
import type { EntitySummary } from '../../ports/schema-api.js';
import type { ReadContext } from '../call/call-context.js';
import { automationsNaming } from './automation-references.js';
import { describedCustomSlots, ownSlot, type Slot } from './slots.js';
import type { Selection } from '../../ports/records-api.js';

/** A field of some entity that can point at the records in question. */
export type Referrer = { entity: string; slot: Slot };

export type Reference = { entity: string; field: string; count: number; ids?: number[] };

export async function referrersIn(
  context: ReadContext,
  entity: string,
  target: string,
): Promise<Referrer[]> {
  const { fields } = await context.schemas.of(entity);
  const slots = [...fields.map(ownSlot), ...(await describedCustomSlots(context.schemas, entity))];
  return slots
    .filter(({ field }) => targetOf(field) === target && !isFarSide(field))
    .map((slot) => ({ entity, slot }));
}

export const pointingAt = ({ slot }: Referrer, ids: number[]): Filter[] => [
  where(`${slot.name}.id`, 'in', ids),
];

export interface References {
  found: (Referrer & { count: number })[];
  automations: AutomationSummary[];
  /** Why there may be more. */
  gaps: Remark[];
}

/** The live records that point at these. No schema lists what points at an entity, so all are read. */
export async function findReferences(
  context: ReadContext,
  target: string,
  ids: number[],
  { includeDeletedRelations }: Pick<Selection, 'includeDeletedRelations'> = {},
): Promise<References> {
  const unread: string[] = [];
  async function countIn({ name }: EntitySummary): Promise<References['found']> {
    const referrers = await referrersIn(context, name, target);
    const counts = await Promise.all(
      referrers.map((one) =>
        context.records.count(name, { filters: pointingAt(one, ids), includeDeletedRelations }),
      ),
    );
    return referrers
      .map((one, at) => ({ ...one, count: counts[at] ?? 0 }))
      .filter(({ count }) => count > 0);
  }
  const found = await Promise.all(
    (await context.schemas.entities()).map(
      async (entity) => (await unlessRefused(countIn(entity))) ?? (unread.push(entity.name), []),
    ),
  );
  const automations = await unlessRefused(automationsNaming(context, target, ids));
  if (!automations && !unread.includes(AUTOMATIONS)) unread.push(AUTOMATIONS);
  return {
    found: found.flat(),
    automations: automations ?? [],
    gaps: [
      ...(unread.length > 0
        ? [
            forPerson(
              'left_out',
              `References from ${listSome(unread.sort())} could not be read.`,
              `Не вдалося прочитати посилання з ${listSome(unread)}.`,
            ),
          ]
        : []),
      ...(context.hidesEntities
        ? [
            forPerson(
              'left_out',
              'References from hidden entities and fields are not counted.',
              'Посилання з прихованих сутностей і полів не враховано.',
            ),
          ]
        : []),
    ],
  };
}

export function referenceRows({ found, automations }: References): Reference[] {
  const ids = automations.map(({ id }) => id);
  return [
    ...found.map(({ entity, slot, count }) => ({ entity, field: slot.name, count })),
    ...(ids.length > 0 ? [{ entity: AUTOMATIONS, field: 'nodes', count: ids.length, ids }] : []),
  ];
}

/** For the preview of a delete. */
export async function referenceWarnings(
  context: ReadContext,
  entity: string,
  ids: number[],
): Promise<Remark[]> {
  const references = await findReferences(context, entity, ids);
  const found = referenceRows(references);
  const listed = (word: string): string =>
    listSome(
      found.map((one) => `${one.count} ${word} ${one.entity}.${one.field}`),
      20,
    );
  const warning = forPerson(
    'risk',
    `Records that point at it: ${listed('in')}.`,
    `На це посилаються записи: ${listed('у')}.`,
    { references: found },
  );
  return [...(found.length > 0 ? [warning] : []), ...references.gaps];
}
