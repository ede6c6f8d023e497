import * as z from 'zod';
import type { Json } from '../../../base/json.js';
import { entityNames, localPath, overwrite } from '../../../core/call/argument-types.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { defineOperation } from '../../../core/call/define-operation.js';
import { withoutSecrets } from '../../automations/graph-secrets.js';
import { bytesOf } from '../../files/count-bytes.js';
import { deliverFile } from '../../files/deliver-file.js';
import { extensionOf } from '../../tables/file-formats.js';
import { mimeTypeOf } from '../../tables/table-output.js';
import { leftOutOf } from './left-out.js';
import { toMermaid } from './mermaid.js';
import { schemaFileOf } from './model-file.js';
import { assertAllNamed, type SchemaModel } from './model.js';
import { readModel } from './read-model.js';
import { readTypes } from './typescript.js';

const FORMATS = ['json', 'yaml', 'mermaid', 'typescript', 'markdown', 'xlsx'] as const;
type Format = (typeof FORMATS)[number];

/** The first is the usual one. */
const ENDINGS: Record<Format, string[]> = {
  json: ['json'],
  yaml: ['yaml', 'yml'],
  mermaid: ['mmd', 'mermaid'],
  typescript: ['ts', 'mts', 'cts'],
  markdown: ['md'],
  xlsx: ['xlsx'],
};

const shareable = (model: SchemaModel): SchemaModel => ({
  ...model,
  automations: model.automations?.map((one) => ({
    ...one,
    graph: one.graph && withoutSecrets(one.graph),
  })),
});

async function textOf(context: ReadContext, model: SchemaModel, format: Format): Promise<string> {
  if (format === 'mermaid') return toMermaid(model);
  if (format === 'markdown')
    return (await import('./dictionary.js')).dictionaryText(context, model);
  return format === 'yaml'
    ? (await import('./model-text.js')).toYaml(schemaFileOf(model))
    : `${JSON.stringify(schemaFileOf(model), undefined, 2)}\n`;
}

export const exportSchema = defineOperation({
  name: 'export_schema',
  summary:
    'Export what the tenant built (entities, fields, enums, custom fields, forms, menus, automations) as a stable file with no ids, a Mermaid diagram, TypeScript types, or a data dictionary in Markdown or a workbook.',
  keywords: 'data dictionary documentation of fields словник даних опис структури полів',
  toolset: 'schema',
  effect: 'read',
  changesMachine: true,
  example: { entity_names: 'Companies' },
  input: {
    entity_names: entityNames,
    output_path: localPath.optional(),
    format: z.enum(FORMATS).optional().meta({
      description: 'By default from output_path, else json',
      sharedDescription: 'json by default',
    }),
    overwrite,
  },
  async run({ entity_names: names, output_path: path, ...args }, context): Promise<Json> {
    const format =
      args.format ??
      FORMATS.find((one) => ENDINGS[one].includes(extensionOf(path ?? '') ?? '')) ??
      'json';
    const to = { path, name: `schema.${ENDINGS[format][0] ?? ''}`, overwrite: args.overwrite };
    if (format === 'typescript') {
      const { text, entities } = await readTypes(context, names);
      return path === undefined
        ? text
        : { ...(await context.disk.save(to, bytesOf(text))), entities };
    }
    const model = shareable(await readModel(context, names));
    const entities = model.entities.map(({ name }) => name);
    assertAllNamed(names, entities);
    if (format === 'xlsx') {
      const bytes = (await import('./dictionary.js')).dictionaryWorkbook(context, model);
      const delivery = {
        bytes,
        mimeType: mimeTypeOf({ format, delimiter: '' }),
        ifTooLarge: 'Name fewer entities.',
      };
      return { ...(await deliverFile(context, to, delivery)), entities: entities.length };
    }
    if (names && ['json', 'yaml'].includes(format)) model.leftOut = await leftOutOf(context, model);
    if (path === undefined)
      return format === 'json' ? schemaFileOf(model) : textOf(context, model, format);
    return {
      ...(await context.disk.save(to, bytesOf(await textOf(context, model, format)))),
      entities: entities.length,
    };
  },
});
