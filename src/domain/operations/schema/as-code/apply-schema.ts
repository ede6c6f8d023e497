import * as z from 'zod';
import { invalidArgument } from '../../../base/errors.js';
import { entityNames, shortText, someText } from '../../../core/call/argument-types.js';
import { defineOperation } from '../../../core/call/define-operation.js';
import { modelOfFile, modelOfSource, sourceArgument } from './model-sources.js';
import { assertAllNamed, narrowedModel } from './model.js';
import { planSchema } from './plan-schema.js';

export const applySchema = defineOperation({
  name: 'apply_schema',
  summary:
    'Bring the current tenant in line with a schema file or another tenant. It removes nothing, leaves risky changes alone, and is safe to run again.',
  toolset: 'schema',
  effect: 'change',
  gate: 'dry_run',
  positional: ['source'],
  example: { source: 'schema.yaml' },
  input: {
    source: sourceArgument.optional(),
    content: someText
      .optional()
      .meta({ takesJson: true, description: "A schema file's text, instead of source" }),
    entity_names: entityNames,
    accept: z
      .array(shortText)
      .min(1)
      .max(1000)
      .optional()
      .describe('Risky changes to make, as a dry run names them'),
  },
  async plan({ source, content, entity_names: names, accept = [] }, context) {
    if ((source === undefined) === (content === undefined))
      throw invalidArgument('One schema is needed.', 'Give source or content.');
    const model =
      source === undefined
        ? await modelOfFile(context, undefined, content)
        : await modelOfSource(context, source, names);
    assertAllNamed(
      names,
      model.entities.map(({ name }) => name),
    );
    return planSchema(context, narrowedModel(model, names), { accept });
  },
});
