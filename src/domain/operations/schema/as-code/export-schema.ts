import * as z from 'zod';
import type { Json } from '../../../base/json.js';
import { entityNames, localPath, overwrite } from '../../../core/call/argument-types.js';
import { defineOperation } from '../../../core/call/define-operation.js';
import { bytesOf } from '../../files/count-bytes.js';
import { leftOutOf } from './left-out.js';
import { toMermaid } from './mermaid.js';
import { schemaFileOf } from './model-file.js';
import { assertAllNamed, type SchemaModel } from './model.js';
import { readModel } from './read-model.js';
import { readTypes } from './typescript.js';

async function textOf(model: SchemaModel, format: string): Promise<string> {
  if (format === 'mermaid') return toMermaid(model);
  return format === 'yaml'
    ? (await import('./model-text.js')).toYaml(schemaFileOf(model))
    : `${JSON.stringify(schemaFileOf(model), undefined, 2)}\n`;
}

export const exportSchema = defineOperation({
  name: 'export_schema',
  summary:
    'Export what the tenant built (entities, fields, enums, custom fields, forms, menus, automations) as a stable file with no ids, a Mermaid diagram or TypeScript types.',
  toolset: 'schema',
  effect: 'read',
  changesMachine: true,
  example: { entity_names: 'Companies' },
  input: {
    entity_names: entityNames,
    output_path: localPath.optional(),
    format: z.enum(['json', 'yaml', 'mermaid', 'typescript']).optional().meta({
      description: 'By default from output_path, else json',
      sharedDescription: 'json by default',
    }),
    overwrite,
  },
  async run({ entity_names: names, output_path: path, ...args }, context): Promise<Json> {
    if (args.format ? args.format === 'typescript' : /\.[cm]?ts$/i.test(path ?? '')) {
      const { text, entities } = await readTypes(context, names);
      if (path === undefined) return text;
      const to = { path, name: 'schema.ts', overwrite: args.overwrite };
      return { ...(await context.disk.save(to, bytesOf(text))), entities };
    }
    const format =
      args.format ??
      (/\.ya?ml$/i.test(path ?? '')
        ? 'yaml'
        : /\.(mmd|mermaid)$/i.test(path ?? '')
          ? 'mermaid'
          : 'json');
    const model = await readModel(context, names);
    assertAllNamed(
      names,
      model.entities.map(({ name }) => name),
    );
    if (names && ['json', 'yaml'].includes(format)) model.leftOut = await leftOutOf(context, model);
    if (path === undefined) return format === 'json' ? schemaFileOf(model) : textOf(model, format);
    const to = {
      path,
      name: `schema.${format === 'mermaid' ? 'mmd' : format}`,
      overwrite: args.overwrite,
    };
    return {
      ...(await context.disk.save(to, bytesOf(await textOf(model, format)))),
      entities: model.entities.length,
    };
  },
});
