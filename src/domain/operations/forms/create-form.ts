import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import { omitKeys } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { entityName, jsonObject, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { listLink } from '../../core/read/links.js';
import { planCreate } from '../../core/write/plan-create.js';
import { FORMS } from '../../platform/entity-names.js';
import type { Row } from '../../ports/records-api.js';
import { assertSound } from './assert-sound.js';
import { entityOfForm } from './form-entity.js';
import { generateLayout } from './generate.js';
import { allElements, columnsIn, laidOut, nameOf, widthOf } from './layout.js';
import {
  assertGridSize,
  elementsArgument,
  fieldNames,
  formListing,
  formType,
  gridColumns,
  whyAliasTaken,
} from './stored-form.js';

const DEFAULT_SETTINGS = {
  id: 0,
  size: 'md',
  type: 'form',
  method: 'POST',
  formKey: '',
  endpoint: '',
  multilingual: false,
  useTransaction: true,
  validateOnChange: true,
  validateOnSubmit: true,
};

export const createForm = defineOperation({
  name: 'create_form',
  summary:
    "Create a form, a list view or a dashboard: from elements, or generated from an entity's fields.",
  toolset: 'forms',
  effect: 'create',
  example: { name: 'Sample', entity_name: 'Deals', generate_from_entity: true },
  input: {
    name: shortText,
    form_type: formType.default('elementForm'),
    entity_name: entityName.optional(),
    alias: shortText.optional(),
    is_public: z.boolean().optional(),
    schema_json: elementsArgument.optional(),
    settings_json: jsonObject.optional(),
    generate_from_entity: z.boolean().optional(),
    fields: fieldNames,
    columns: gridColumns.optional().describe('2 by default'),
    module_code: z.string().optional(),
  },
  async plan({ entity_name: entity, schema_json: given, form_type: type, ...args }, context) {
    const generates = args.generate_from_entity === true || args.fields !== undefined;
    if (generates && (entity === undefined || given))
      throw invalidArgument(
        'Generating takes entity_name, and no schema_json.',
        'Correct the arguments.',
      );
    assertGridSize(args.settings_json);
    const columns = args.columns ?? columnsIn(args.settings_json) ?? (given ? widthOf(given) : 2);
    const elements =
      generates && entity !== undefined
        ? await generateLayout(context, entity, args.fields, columns)
        : laidOut(given ?? [], columns);
    const checked = await entityOfForm(context, { entity, type, code: args.module_code });
    await assertSound(context, { elements, columns, entity: checked });
    const taken = await whyAliasTaken(context, args.alias);
    if (taken !== undefined)
      context.note(forAgent('risk', `${taken} A schema file cannot tell the two apart.`));
    if (entity !== undefined) {
      const where = `People find and add these records at ${listLink(context, entity)}`;
      context.note(forAgent('hint', `A form's own address is not documented. ${where}`));
    }
    const settings = {
      ...DEFAULT_SETTINGS,
      // A web form stands outside the app, where nothing else could send it.
      showSubmitButton: type === 'webform' && !allElements(elements).some((one) => one.submit),
      entityId: entity ?? '',
      formType: type,
      ...args.settings_json,
      columnsNumber: columns,
    };
    const values = context.codecs.forms.row({
      name: args.name,
      alias: args.alias,
      type,
      isPublic: args.is_public ?? false,
      entityId: entity === undefined ? undefined : (await context.schemas.of(entity)).id,
      layout: { elements, settings, code: args.module_code ?? '' },
    });
    const { decode } = await formListing(context);
    const present = (row: Row): Row => ({
      ...omitKeys(row, ['data']),
      id: row.id,
      elements: allElements(decode(row).elements).map(nameOf),
    });
    return planCreate(context, { entity: FORMS, values, present });
  },
});
