import { unlessRefused } from '../../base/errors.js';
import { listSome } from '../../base/text/quote.js';
import { isFarSide, targetOf, valuesTableOf } from '../../platform/field-kinds.js';
import { where, type Filter } from '../../platform/filters.js';
import type { EntitySummary } from '../../ports/schema-api.js';
import type { CallContext } from '../call/call-context.js';
import { customSlot, ownSlot, type Slot } from './slots.js';

/** A field of some entity that can point at the records in question. */
export type Referrer = { entity: string; slot: Slot };

export type Reference = { entity: string; field: string; count: number };

async function referrersIn(
  context: CallContext,
  entity: string,
  target: string,
): Promise<Referrer[]> {
  const { fields, options } = await context.schemas.of(entity);
  const custom = options.customFields
    ? await unlessRefused(context.schemas.of(valuesTableOf(entity)))
    : undefined;
  const slots = [
    ...fields.map(ownSlot),
    ...(custom?.fields ?? []).filter(({ isClientField }) => isClientField).map(customSlot),
  ];
  return slots
    .filter(({ field }) => targetOf(field) === target && !isFarSide(field))
    .map((slot) => ({ entity, slot }));
}

export const pointingAt = ({ slot }: Referrer, ids: number[]): Filter[] => [
  where(`${slot.name}.id`, 'in', ids),
];

export interface References {
  found: (Referrer & { count: number })[];
  /** Why there may be more. */
  gaps: string[];
}

/** The live records that point at these. No schema lists what points at an entity, so all are read. */
export async function findReferences(
  context: CallContext,
  target: string,
  ids: number[],
): Promise<References> {
  const unread: string[] = [];
  async function countIn({ name }: EntitySummary): Promise<References['found']> {
    const referrers = await referrersIn(context, name, target);
    const counts = await Promise.all(
      referrers.map((one) => context.records.count(name, { filters: pointingAt(one, ids) })),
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
  return {
    found: found.flat(),
    gaps: [
      ...(unread.length > 0
        ? [`References from ${listSome(unread.sort())} could not be read.`]
        : []),
      ...(context.hidesEntities
        ? ['References from entities that the entity lists hide are not counted.']
        : []),
    ],
  };
}

export const referenceRows = ({ found }: References): Reference[] =>
  found.map(({ entity, slot, count }) => ({ entity, field: slot.name, count }));

/** For the preview of a delete. */
export async function referenceWarnings(
  context: CallContext,
  entity: string,
  ids: number[],
): Promise<string[]> {
  const references = await findReferences(context, entity, ids);
  const counts = referenceRows(references).map(
    (one) => `${one.count} in ${one.entity}.${one.field}`,
  );
  return [
    ...(counts.length > 0 ? [`Records that point at it: ${listSome(counts, 20)}.`] : []),
    ...references.gaps,
  ];
}
