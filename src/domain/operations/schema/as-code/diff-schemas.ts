import * as z from 'zod';
import { invalidArgument } from '../../../base/errors.js';
import { entityNames, flag, localPath, overwrite } from '../../../core/call/argument-types.js';
import type { CallContext, PlanContext } from '../../../core/call/call-context.js';
import { defineOperation } from '../../../core/call/define-operation.js';
import { inFallbackLanguages, localiser } from '../../../core/write/fields/titles-in-languages.js';
import type { SavedFile } from '../../../ports/local-files.js';
import { bytesOf } from '../../files/count-bytes.js';
import { acceptName } from './change.js';
import { diffModels, type Change } from './diff-models.js';
import { groundContexts } from './ground-contexts.js';
import { formKey } from './model-forms.js';
import { settledModel, sourceArgument, storedModel } from './model-sources.js';
import { assertAllNamed, narrowedModel, type SchemaModel } from './model.js';
import { readUnnarrowed } from './read-model.js';

export type ReportedChange = Change & {
  safety: 'compatible' | 'risky';
  /** What apply_schema's `accept` calls it, if it is risky and can be made. */
  accept?: string | undefined;
};

export type SchemaDiff = {
  identical: boolean;
  total: number;
  risky: number;
  /** Missing where they went to a file. */
  changes?: ReportedChange[];
} & Partial<SavedFile>;

interface Side {
  model: SchemaModel;
  /** Missing for a file. */
  tenant?: PlanContext;
}

async function sideOf(
  context: CallContext,
  source: string | undefined,
  names: string[] | undefined,
): Promise<Side> {
  const stored = source === undefined ? undefined : await storedModel(context, source);
  if (stored) return { model: stored };
  const tenant = source === undefined ? context : await context.elsewhere(source);
  return { model: await readUnnarrowed(tenant, names), tenant };
}

/** A file may give plain titles, and contexts by id. It is read as the tenant opposite would read it. */
async function asSeenBy(
  { model, tenant }: Side,
  opposite: PlanContext | undefined,
): Promise<SchemaModel> {
  if (tenant) return model;
  if (!opposite) return settledModel(model, inFallbackLanguages);
  return (await groundContexts(opposite, settledModel(model, await localiser(opposite)))).model;
}

async function compare(
  context: CallContext,
  source: string,
  target: string | undefined,
  names: string[] | undefined,
): Promise<Change[]> {
  const [from, to] = [await sideOf(context, source, names), await sideOf(context, target, names)];
  const wanted = { ...from, model: narrowedModel(from.model, names) };
  const narrow = narrowedModel(to.model, names);
  // An alias that the source uses may belong to an entity that was not named.
  const keys = new Set([wanted.model, narrow].flatMap(({ forms = [] }) => forms.map(formKey)));
  const forms = to.model.forms?.filter((form) => keys.has(formKey(form)));
  const present = { ...to, model: { ...narrow, forms } };
  assertAllNamed(
    names,
    [wanted, present].flatMap(({ model }) => model.entities.map(({ name }) => name)),
  );
  return diffModels(await asSeenBy(wanted, present.tenant), await asSeenBy(present, wanted.tenant));
}

export const diffSchemas = defineOperation({
  name: 'diff_schemas',
  summary:
    'List what must change for target to match source, each change marked compatible or risky.',
  toolset: 'schema',
  effect: 'read',
  changesMachine: true,
  needs: ['disk'],
  example: { source: 'schema.yaml', entity_names: 'Companies' },
  input: {
    source: sourceArgument,
    target: localPath.optional().describe('The same; the current tenant by default'),
    entity_names: entityNames,
    output_path: localPath.optional(),
    format: z
      .enum(['json', 'markdown', 'xlsx'])
      .optional()
      .describe('By default from output_path, else json'),
    check: flag('A difference makes the command exit 1'),
    overwrite,
  },
  async run({ output_path: path, ...args }, context): Promise<SchemaDiff | string> {
    const format =
      args.format ??
      (/\.xlsx$/i.test(path ?? '') ? 'xlsx' : /\.md$/i.test(path ?? '') ? 'markdown' : 'json');
    if (format === 'xlsx' && path === undefined)
      throw invalidArgument('A spreadsheet needs a file.', 'Give output_path.');
    const changes = (await compare(context, args.source, args.target, args.entity_names)).map(
      (change): ReportedChange => ({
        ...change,
        safety: change.risk === undefined ? 'compatible' : 'risky',
        accept: acceptName(change),
      }),
    );
    if (args.check && changes.length > 0) context.markIncomplete();
    const summary = {
      identical: changes.length === 0,
      total: changes.length,
      risky: changes.filter(({ risk }) => risk).length,
    };
    if (format === 'json' && path === undefined) return { ...summary, changes };

    const { markdownReport, xlsxReport } = await import('./diff-reports.js');
    if (path === undefined) return markdownReport(changes);
    const report =
      format === 'xlsx'
        ? xlsxReport(context.tables, changes)
        : format === 'markdown'
          ? markdownReport(changes)
          : JSON.stringify({ ...summary, changes }, undefined, 2);
    const to = {
      path,
      name: `schema-diff.${format === 'markdown' ? 'md' : format}`,
      overwrite: args.overwrite,
    };
    return {
      ...summary,
      ...(await context.disk.save(to, typeof report === 'string' ? bytesOf(report) : report)),
    };
  },
});
