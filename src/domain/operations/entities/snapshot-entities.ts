import * as z from 'zod';
import { unlessRefused } from '../../base/errors.js';
import { isSameName } from '../../base/text/names.js';
import { clip } from '../../base/text/quote.js';
import { entityName } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { ENTITY_TOOLSET } from '../../core/call/toolsets.js';
import { entitySlots, whyNotImported } from '../../core/read/entity-slots.js';
import { enumValues } from '../../core/read/enum-values.js';
import type { Slot } from '../../core/read/slots.js';
import { inLanguage, textsOf } from '../../core/read/titles.js';
import { isEnum, isToMany, isToOne, targetOf } from '../../platform/field-kinds.js';
import type { FieldSchema, Title } from '../../ports/schema-api.js';
import type { EntitySnapshot, FieldSnapshot } from './snapshot.js';

const MOST_VALUES = 50;
const PLAIN_KINDS = new Map<string, FieldSnapshot['kind']>([
  ['integer', 'integer'],
  ['serial', 'integer'],
  ['numeric', 'number'],
  ['boolean', 'boolean'],
  ['timestamp', 'time'],
]);

function kindOf(field: FieldSchema): FieldSnapshot['kind'] {
  if (isToMany(field)) return 'many';
  if (isToOne(field)) return 'one';
  return field.type === 'json' || field.type === 'icon' || field.isList
    ? 'json'
    : (PLAIN_KINDS.get(field.type) ?? 'text');
}

/** A tenant's text goes into a tool's description, so it is kept to one short line. */
function titleIn(title: Title, { language }: ReadContext): string | undefined {
  const text = inLanguage(title, language);
  return text && clip(text.replace(/\s+/g, ' '), 40);
}

async function snapshotOf(context: ReadContext, slot: Slot): Promise<FieldSnapshot> {
  const { name, field } = slot;
  const rows = isEnum(field)
    ? await unlessRefused(enumValues(context, field.subType ?? field.relationTarget ?? ''))
    : undefined;
  const values = rows?.flatMap((row) => textsOf(row.value));
  return {
    name,
    title: titleIn(field.title, context),
    kind: kindOf(field),
    target: isEnum(field) ? undefined : targetOf(field),
    values:
      values?.length && values.length <= MOST_VALUES && values.every((value) => value.length <= 60)
        ? values
        : undefined,
    required:
      field.definition.required === true &&
      field.definition.default === undefined &&
      (field.isClientField || name === 'title'),
    writable: whyNotImported(slot) === undefined,
  };
}

/** It is no tool: it is an operation so that making typed tools passes the same policy as any read. */
export const snapshotEntities = defineOperation({
  name: 'snapshot_entities',
  summary: 'Read what typed tools are made from.',
  toolset: ENTITY_TOOLSET,
  effect: 'read',
  input: { entity_names: z.array(entityName) },
  async run({ entity_names: names }, context): Promise<EntitySnapshot[]> {
    const known = await context.schemas.entities({ fresh: true });
    const snapshots = names.map(async (typed) => {
      const { name, title } = await context.schemas.of(
        known.find((entity) => isSameName(entity.name, typed))?.name ?? typed,
      );
      const slots = (await entitySlots(context, name)).filter(
        ({ field }) => field.name !== 'deletedAt',
      );
      return {
        name,
        title: titleIn(title, context),
        fields: await Promise.all(slots.map((slot) => snapshotOf(context, slot))),
      };
    });
    return Promise.all(snapshots);
  },
});
