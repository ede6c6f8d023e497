import * as z from 'zod';
import { unlessRefused } from '../../base/errors.js';
import { textAt } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { listSome } from '../../base/text/quote.js';
import { flag, shortText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { enumValues } from '../../core/read/enum-values.js';
import { requirePath } from '../../core/read/field-path.js';
import { describedCustomSlots } from '../../core/read/slots.js';
import { ENVELOPE, isEnum } from '../../platform/field-kinds.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import { entityMeant } from './entity-meant.js';
import { described, type EntityDescription } from './entity-description.js';

/** The schema does not hold an enum's values, and nobody can write the field without them. */
async function noteEnumValues(context: ReadContext, fields: FieldSchema[]): Promise<void> {
  const lines = fields.filter(isEnum).map(async ({ name, subType = '' }) => {
    const rows = await unlessRefused(enumValues(context, subType));
    const values = rows?.map((row) => textAt(row, 'value') ?? '');
    return values ? [`Values of ${name}: ${listSome(values, 30) || 'none'}.`] : [];
  });
  for (const line of (await Promise.all(lines)).flat()) context.note(forAgent('hint', line));
}

async function noteCustomFields(context: ReadContext, entity: string): Promise<void> {
  const slots = await describedCustomSlots(context.schemas, entity);
  const names = slots.map(({ field }) => field.name);
  if (names.length > 0)
    context.note(
      forAgent('hint', `Under ${ENVELOPE}, and plain columns in query: ${listSome(names, 30)}.`),
    );
}

export const describeEntity = defineOperation({
  name: 'describe_entity',
  summary:
    "Show an entity's fields with their types, relations and enum values. " +
    'Call it before you use an entity that you do not know.',
  toolset: 'records',
  effect: 'read',
  keywords: 'list show список полів',
  example: { entity_name: 'Deals' },
  input: {
    entity_name: shortText.describe('Or its title, in any language'),
    fields: z.array(z.string()).max(200).optional().describe('Only these fields'),
    full: flag("The platform's raw schema"),
    refresh: flag('Skip the cache'),
  },
  async run(
    { entity_name: typed, fields: names = [], full, refresh },
    context,
  ): Promise<EntityDescription> {
    const entity = await entityMeant(context, typed, refresh);
    const named = await Promise.all(
      names.map((name) => requirePath(context.schemas, entity, name)),
    );
    const schema = await context.schemas.of(entity);
    // A related entity's field keeps its path, or it would pass for one of this entity's own.
    const asked = named.flatMap(({ trail, field = trail.at(-1) }) => {
      const name = trail.map((step) => step.name).join('.');
      return field ? { ...field, name, raw: { ...field.raw, name } } : [];
    });
    const fields = names.length > 0 ? asked : schema.fields;
    const shown = { ...schema, fields };
    if (full) return described(shown, { ...schema.raw, fields: fields.map((field) => field.raw) });
    await noteEnumValues(context, fields);
    if (fields.some(({ name }) => name === ENVELOPE)) await noteCustomFields(context, schema.name);
    return described(shown, context.codecs.compactSchema(shown));
  },
});
