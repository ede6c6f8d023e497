import * as z from 'zod';
import { invalidArgument, SuppaError } from '../../base/errors.js';
import { patched } from '../../base/json.js';
import { forPerson } from '../../base/notices.js';
import { jsonObject, recordId, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { columnsIn, keepingUnknown, laidOut } from './layout.js';
import { planFormChange } from './plan-form-change.js';
import {
  assertGridSize,
  elementsArgument,
  readUnlockedForm,
  whyAliasTaken,
} from './stored-form.js';

export const updateForm = defineOperation({
  name: 'update_form',
  summary:
    'Rename a form, patch its settings, or replace its elements or code. For one element, use update_form_field.',
  toolset: 'forms',
  effect: 'change',
  gate: 'confirm',
  example: { form_id: 1, name: 'Renamed' },
  input: {
    form_id: recordId,
    name: shortText.optional(),
    schema_json: elementsArgument.optional(),
    settings_json: jsonObject.optional(),
    module_code: z.string().optional(),
    alias: shortText.optional(),
    is_public: z.boolean().optional(),
  },
  async plan(
    {
      form_id,
      name,
      schema_json: given,
      settings_json: settings,
      module_code: code,
      alias,
      is_public,
    },
    context,
  ) {
    if ((name ?? given ?? settings ?? code ?? alias ?? is_public) === undefined)
      throw invalidArgument('The call changes nothing.', 'Give a value to change.');
    assertGridSize(settings);
    const form = await readUnlockedForm(context, form_id);
    const taken = await whyAliasTaken(context, alias, form.id);
    if (taken !== undefined) throw new SuppaError('conflict', taken, 'Choose another alias.');
    const stored = form.settings;
    const elements =
      given && laidOut(keepingUnknown(form.elements, given), columnsIn(settings) ?? form.columns);
    return planFormChange(context, form, {
      name,
      alias,
      isPublic: is_public,
      warnings:
        is_public && form.stored.isPublic !== true
          ? [forPerson('risk', 'The form becomes public.', 'Форма стане публічною.')]
          : [],
      layout:
        (elements ?? settings ?? code) === undefined
          ? undefined
          : { elements, settings: settings && patched(stored, settings), code },
    });
  },
});
