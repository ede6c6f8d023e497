import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import { entriesOf } from '../../base/json.js';
import { entityName, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import {
  assertNamesFree,
  assertOptionsKnown,
  entityTarget,
  existingField,
  fieldOptionsOf,
} from '../../core/write/fields/builder-checks.js';
import { fieldDifferences, riskWarnings } from '../../core/write/fields/field-differences.js';
import {
  fieldName,
  LIMITS,
  oneFieldArguments,
  parseOrExplain,
  splitOptions,
  switches,
} from '../../core/write/fields/field-input.js';
import { canonical } from '../../core/write/fields/field-types.js';
import { changedTitle, titleArgument } from '../../core/write/fields/title-argument.js';
import { withCheckedDefault } from './field-defaults.js';
import { breakageWarnings, formsUsingField } from './forms-using-field.js';

export const updateField = defineOperation({
  name: 'update_field',
  summary: "Change a field's name, title, flags or options. convert_field changes its type.",
  toolset: 'schema',
  effect: 'change',
  gate: 'confirm',
  undoable: true,
  example: { entity_name: 'Deals', field_name: 'code', title: 'Number' },
  input: {
    entity_name: entityName,
    field_name: shortText,
    new_name: fieldName.optional(),
    title: titleArgument.optional(),
    required: z.boolean().optional(),
    unique: z.boolean().optional(),
    encrypted: z.boolean().optional(),
    options_json: oneFieldArguments.options_json,
  },
  async plan(
    { entity_name: entity, field_name, new_name: name, title, options_json, ...flags },
    context,
  ) {
    const { options, ...limits } = parseOrExplain(
      z.object({ ...LIMITS, options: switches }),
      splitOptions(options_json),
    );
    const { definition: from, id = null } = await existingField(context, entity, field_name);
    const schema = await context.schemas.of(entity);
    assertOptionsKnown(options, fieldOptionsOf(schema));
    if (name !== undefined && name !== from.name)
      assertNamesFree(
        entity,
        [{ name }],
        schema.fields.map((field) => field.name),
      );
    const cleared = entriesOf(options_json ?? {}).flatMap(([key, value]) =>
      value === null ? [[key.replace('defaultValue', 'default'), undefined] as const] : [],
    );
    const asked = canonical({
      ...from,
      ...Object.fromEntries(cleared.filter(([key]) => key in LIMITS)),
      ...flags,
      ...limits,
      name: name ?? from.name,
      title: title === undefined ? from.title : await changedTitle(context, from.title, title),
      options: { ...from.options, ...options },
    });
    const to = limits.default === undefined ? asked : await withCheckedDefault(context, asked);
    const differences = fieldDifferences(from, to);
    if (differences.length === 0)
      throw invalidArgument(
        `The call changes nothing in ${from.name}.`,
        'Give a value that differs.',
      );
    const broken = to.name === from.name ? [] : await formsUsingField(context, entity, from.name);
    const breakage = breakageWarnings(broken, from.name);
    return {
      target: { ...entityTarget(schema, context), title: `${entity}.${from.name}` },
      warnings: [...riskWarnings(differences), ...breakage],
      async *steps() {
        yield { kind: 'build', action: 'update field', entity, from, to };
        return { id, entity, ...to, ...(broken?.length ? { broken_forms: broken } : {}) };
      },
    };
  },
});
