import { invalidArgument } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import { sideBySide } from '../../base/side-by-side.js';
import type { FileContext, ReadContext } from '../../core/call/call-context.js';
import { companyEntityTest } from '../../core/read/company-entities.js';
import type { Bytes } from '../../ports/files-api.js';
import type { EntitySummary } from '../../ports/schema-api.js';
import type { Cell } from '../../ports/tables.js';
import { assertNoPath } from '../files/assert-no-path.js';
import { extensionOf } from '../tables/file-formats.js';
import { checkRecords } from './check-records.js';
import { checkAutomations, checkEntity, checkForms, checkPublic } from './check-structure.js';
import { Findings, SEVERITIES, type Check, type Finding } from './findings.js';

export type CheckUp = {
  entity_names?: string[] | undefined;
  checks?: Check[] | undefined;
  output_path?: string | undefined;
};

const DATA_CHECKS: Check[] = [
  'deleted_links',
  'empty_required',
  'duplicates',
  'deleted_assignees',
  'no_workflow',
  'unused_fields',
];

async function entitiesOf(
  { schemas }: ReadContext,
  names: string[] | undefined,
): Promise<EntitySummary[]> {
  const [all, named] = [
    await schemas.entities({ fresh: true }),
    names && (await Promise.all(names.map(async (name) => (await schemas.of(name)).name))),
  ];
  const isCompanys = await companyEntityTest(schemas);
  return all.filter((entity) =>
    named
      ? named.includes(entity.name) || named.includes(entity.parent ?? '')
      : isCompanys(entity) || ['Tasks', 'Projects'].includes(entity.name),
  );
}

function workbookOf({ tables }: FileContext, found: Finding[], { notChecked }: Findings): Bytes {
  async function* pageOf(rows: Cell[][]): AsyncGenerator<Cell[][]> {
    yield rows;
  }
  const rows = found.map((one) => [
    one.severity,
    one.check,
    one.entity,
    one.field ?? null,
    one.problem,
    one.count,
    one.examples.join('; '),
    one.mend,
  ]);
  return tables.writeWorkbook([
    {
      name: 'Findings',
      columns: [
        'Severity',
        'Check',
        'Entity',
        'Field',
        'Problem',
        'Count',
        'Examples',
        'Mend with',
      ],
      pages: pageOf(rows),
    },
    {
      name: 'Not checked',
      columns: ['What', 'Reason'],
      pages: pageOf(notChecked.map(({ what, reason }) => [what, reason])),
    },
  ]);
}

export async function runChecks(
  context: FileContext,
  { entity_names: names, checks, output_path: path }: CheckUp,
): Promise<JsonObject> {
  assertNoPath(context, { output_path: path }, 'The findings then come in the answer.');
  if (!['xlsx', undefined].includes(extensionOf(path ?? '')))
    throw invalidArgument(
      'A check-up is saved as a workbook.',
      'Give output_path a folder, or a name that ends in .xlsx.',
    );
  const [findings, entities] = [new Findings(checks), await entitiesOf(context, names)];
  let done = 0;
  await sideBySide(entities, async ({ name, isClientEntity, isTabularPart }) => {
    await findings.attempt(name, async () => {
      if (findings.wants(...DATA_CHECKS)) await checkRecords(context, findings, name);
      if (isClientEntity && !isTabularPart && findings.wants('no_title', 'not_searchable'))
        await checkEntity(context, findings, name);
    });
    context.progress({ done: (done += 1), total: entities.length, message: 'Checking entities' });
  });
  const named = names && entities.map(({ name }) => name);
  if (findings.wants('broken_forms', 'public'))
    await findings.attempt('Forms', () => checkForms(context, findings, named));
  if (!names && findings.wants('broken_automations', 'failing_runs', 'unpublished'))
    await findings.attempt('Automations', () => checkAutomations(context, findings));
  for (const entity of !names && findings.wants('public') ? ['Docs', 'Pages'] : [])
    await findings.attempt(entity, () => checkPublic(context, findings, entity));
  if (names)
    findings.notChecked.push({
      what: 'Automations, docs and pages',
      reason: 'entity_names is given.',
    });
  if (context.hidesEntities)
    findings.notChecked.push({
      what: 'Hidden entities and fields',
      reason: 'The settings hide them.',
    });

  const found = findings.list();
  const counts = Object.fromEntries(
    SEVERITIES.map((severity) => [
      severity,
      found.filter((one) => one.severity === severity).length,
    ]),
  );
  if (counts.serious) context.markIncomplete();
  const saved =
    path === undefined
      ? {}
      : await context.disk.save(
          { path, name: 'check-up.xlsx' },
          workbookOf(context, found, findings),
        );
  return {
    entities: entities.length,
    ...counts,
    not_checked: findings.notChecked,
    ...saved,
    findings: found,
  };
}
