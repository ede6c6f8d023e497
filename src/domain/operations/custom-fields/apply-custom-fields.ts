import { invalidArgument } from '../../base/errors.js';
import { localPath, someText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { modelOfFile } from '../schema/as-code/model-sources.js';
import { emptyEntity } from '../schema/as-code/model.js';
import { planSchema } from '../schema/as-code/plan-schema.js';

export const applyCustomFields = defineOperation({
  name: 'apply_custom_fields',
  summary:
    'Bring custom fields in line with a JSON or YAML declaration: {version:1, entities:[{name, customFields:[{name, type, contexts:[{field, value, required?}]}]}]}. It never deletes.',
  toolset: 'custom-fields',
  effect: 'change',
  gate: 'dry_run',
  example: { file_path: 'fields.yaml' },
  input: {
    file_path: localPath.optional(),
    content: someText.optional().meta({
      takesJson: true,
      description: "The file's text, instead of file_path",
      sharedDescription: "The declaration's text",
    }),
  },
  async plan({ file_path, content }, context) {
    if ((file_path === undefined) === (content === undefined))
      throw invalidArgument('One declaration is needed.', 'Give file_path or content.');
    const { entities } = await modelOfFile(context, file_path, content);
    // Only what concerns custom fields, so that a whole schema file is a declaration too.
    const declared = entities.filter(({ customFields }) => customFields.length > 0);
    if (declared.length === 0)
      throw invalidArgument('The file declares no custom field.', 'List them under customFields.');
    for (const { name } of declared) await context.schemas.of(name);
    const wanted = declared.map(({ name, customFields }) => ({
      ...emptyEntity(name),
      options: ['customFields'],
      customFields,
    }));
    return planSchema(context, { entities: wanted }, { only: ({ op }) => op !== 'remove' });
  },
});
