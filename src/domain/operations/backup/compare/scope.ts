import { invalidArgument, SuppaError } from '../../../base/errors.js';
import { nearestHint } from '../../../base/text/nearest.js';
import { listSome, quote } from '../../../base/text/quote.js';
import type { Slot } from '../../../core/read/slots.js';
import type { Backup } from '../../snapshots/backup.js';
import type { EntityShape } from '../../snapshots/snapshot.js';

export interface ScopeRequest {
  entity_names?: string[] | undefined;
  record_ids?: number[] | undefined;
  fields?: string[] | undefined;
}

/** The part of a backup that a call is about. */
export interface BackupScope {
  /** Each after its owner. */
  entities: string[];
  /** Of the one named entity. */
  records: { entity: string; ids: number[] } | undefined;
  /** Only these, and none of the entity's parts. */
  fields: Slot[] | undefined;
}

function fieldNamed({ entity, slots }: EntityShape, name: string): Slot {
  const slot =
    slots.find((one) => one.name === name) ?? slots.find(({ field }) => field.name === name);
  if (slot) return slot;
  const names = slots.map((one) => one.name);
  throw new SuppaError(
    'unknown_field',
    `The backup has no field ${quote(name)} of ${entity}.${nearestHint(name, names)}`,
    `It has: ${listSome(names, 40)}.`,
  );
}

/** `isUsual` chooses among the entities that belong to no other, where the call names none. */
export async function scopeOf(
  backup: Backup,
  { entity_names: names, record_ids: ids, fields }: ScopeRequest,
  isUsual: (root: EntityShape) => boolean,
): Promise<BackupScope> {
  const named = await Promise.all([...new Set(names)].map((name) => backup.require(name)));
  const [sole] = named.length === 1 ? named : [];
  if ((ids ?? fields) && !sole)
    throw invalidArgument(
      `${ids ? 'record_ids' : 'fields'} needs exactly one entity.`,
      'Name it in entity_names.',
    );
  const lineOf = (shape: EntityShape, below: EntityShape[] = []): EntityShape[] => {
    const owner = backup.shapes.find(({ entity }) => entity === shape.owner);
    return owner && !below.includes(owner) ? lineOf(owner, [...below, shape]) : [...below, shape];
  };
  const isChosen = (line: EntityShape[]): boolean =>
    names
      ? (fields ? line.slice(0, 1) : line).some((one) => named.includes(one))
      : line.slice(-1).some(isUsual);
  const lines = backup.shapes.map((shape) => lineOf(shape)).filter(isChosen);
  return {
    entities: lines.sort((a, b) => a.length - b.length).flatMap(([shape]) => shape?.entity ?? []),
    records: sole && ids && { entity: sole.entity, ids: [...new Set(ids)] },
    fields: sole && fields?.map((name) => fieldNamed(sole, name)),
  };
}
