import type { ReadContext } from '../../../core/call/call-context.js';
import { RECORDS_MAY_BREAK_IT } from '../../../core/write/fields/field-differences.js';
import { risksOf, type Change } from './change.js';
import { diffModels } from './diff-models.js';
import { whyNoDefault } from './model-defaults.js';
import { contextLabel, type SchemaModel } from './model.js';
import { wantedField } from './schema-steps.js';

/** A new entity or custom field as its parts, so that each part can be judged and made by itself. */
export function withParts(changes: Change[], { entities }: SchemaModel): Change[] {
  return changes.flatMap((change): Change[] => {
    const entity = entities.find(({ name }) => name === change.entity);
    if (change.op !== 'add' || !entity) return [change];
    if (change.about === 'entity') {
      const hasTitleField = entity.fields.some(({ name }) => name === entity.titleField);
      const titleField = hasTitleField ? entity.titleField : undefined;
      const bare = { ...entity, titleField, fields: [], customFields: [] };
      return [
        change,
        ...withParts(diffModels({ entities: [entity] }, { entities: [bare] }), { entities }),
      ];
    }
    const contexts =
      change.about === 'custom field'
        ? entity.customFields.find(({ name }) => name === change.field)?.contexts
        : [];
    return [
      change,
      ...(contexts ?? []).map((one): Change => ({
        op: 'add',
        about: 'context',
        entity: entity.name,
        field: change.field,
        key: contextLabel(one),
      })),
    ];
  });
}

/** A new field whose default is not on the tenant comes without it, and the default is a change of its own. */
export async function withLateDefaults(
  context: ReadContext,
  changes: Change[],
  model: SchemaModel,
): Promise<Change[]> {
  const split = changes.map(async (change): Promise<Change[]> => {
    const addsField = change.op === 'add' && ['field', 'custom field'].includes(change.about);
    const field = addsField ? wantedField(model, change) : undefined;
    if (!field || (await whyNoDefault(context, field)) === undefined) return [change];
    return [
      {
        ...change,
        risk: risksOf(field.required === true && RECORDS_MAY_BREAK_IT, change.risk ?? false),
      },
      { ...change, op: 'change', key: 'default', from: null, to: field.default },
    ];
  });
  return (await Promise.all(split)).flat();
}
