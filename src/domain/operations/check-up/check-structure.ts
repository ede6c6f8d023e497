import { SuppaError, unlessRefused } from '../../base/errors.js';
import { idsIn, textAt } from '../../base/json.js';
import { sideBySide } from '../../base/side-by-side.js';
import { quote } from '../../base/text/quote.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { automationsNaming } from '../../core/read/automation-references.js';
import { isText } from '../../core/read/exact/text-search.js';
import { listingPage, readListing } from '../../core/read/read-listing.js';
import { readRows } from '../../core/read/read-rows.js';
import { scanRows } from '../../core/read/scan.js';
import { inLanguage, titleFieldOf } from '../../core/read/titles.js';
import { AUTOMATIONS, FORMS } from '../../platform/entity-names.js';
import { where } from '../../platform/filters.js';
import type { AutomationSummary } from '../../ports/automations.js';
import { dataFaults } from '../automations/pre-flight.js';
import { isSameGraph } from '../automations/stored-automation.js';
import { bindingFaults, boundInputs } from '../forms/entity-checks.js';
import { entityOfForm } from '../forms/form-entity.js';
import { everyForm } from '../schema/forms-using-field.js';
import type { Findings } from './findings.js';

import { nameOf } from '../forms/layout.js';

const LATEST_RUNS = 20;

export async function checkEntity(
  { schemas }: ReadContext,
  findings: Findings,
  entity: string,
): Promise<void> {
  const schema = await schemas.of(entity);
  if (await schemas.hides(entity)) return;
  const texts = schema.fields.filter(isText);
  const named = {
    entity_name: entity,
    field_name: titleFieldOf(schema) ?? texts[0]?.name ?? '<a field>',
  };
  if ((schema.titleField ?? 'id') === 'id')
    findings.add({
      check: 'no_title',
      entity,
      problem: 'It has no title field, so links to it show only ids',
      mend: { operation: 'set_title_field', arguments: named },
    });
  if (texts.length > 0 && !texts.some(({ definition }) => definition.options?.searchable))
    findings.add({
      check: 'not_searchable',
      entity,
      problem: "No field is searchable, so Suppa's own search finds nothing in it",
      mend: {
        operation: 'update_field',
        arguments: { ...named, options_json: { searchable: true } },
      },
    });
}

export async function checkForms(
  context: ReadContext,
  findings: Findings,
  names: string[] | undefined,
): Promise<void> {
  for (const form of (await everyForm(context)).filter(
    ({ entity = '' }) => names?.includes(entity) ?? true,
  )) {
    const [{ id, stored, code }, name] = [form, quote(inLanguage(form.name, context.language))];
    if (stored.isPublic === true)
      findings.add(
        {
          check: 'public',
          entity: FORMS,
          problem: 'Anyone with its link can open it',
          mend: {
            operation: 'update_record',
            arguments: { entity_name: FORMS, record_id: id, fields_json: { isPublic: false } },
          },
        },
        `${name} (id ${id})`,
      );
    const entity = await entityOfForm(context, { entity: form.entity, type: stored.type, code });
    for (const input of entity ? boundInputs(form.elements) : []) {
      const [field = ''] = nameOf(input).split('.');
      if (
        !entity ||
        bindingFaults(input, entity)[0]?.[0] !== 'missing-field' ||
        (await context.schemas.hides(entity.name, field))
      )
        continue;
      const mend = {
        operation: 'update_form_field',
        arguments: { form_id: id, field_name: field, remove: true },
      };
      findings.add(
        {
          check: 'broken_forms',
          entity: entity.name,
          problem: `The form ${name} (id ${id}) has an input for a missing field`,
          mend,
        },
        field,
      );
    }
  }
}

async function checkRuns(
  context: ReadContext,
  findings: Findings,
  { id, name }: AutomationSummary,
): Promise<void> {
  const { rows } = await listingPage(
    context,
    context.codecs.automations.runs({ automationId: id, statuses: undefined }),
    { limit: LATEST_RUNS, offset: 0 },
  );
  for (const run of rows.filter((one) => /error|fail|crash/i.test(textAt(one, 'status') ?? ''))) {
    const problem = `Some of the latest ${LATEST_RUNS} runs of ${quote(name)} (id ${id}) failed`;
    findings.add(
      {
        check: 'failing_runs',
        entity: AUTOMATIONS,
        problem,
        mend: { operation: 'get_automation_run', arguments: { run_id: run.id } },
      },
      `run ${run.id}`,
    );
  }
}

export async function checkAutomations(context: ReadContext, findings: Findings): Promise<void> {
  const [entity, quiet] = [AUTOMATIONS, { ...context, note: () => undefined }];
  const gone = await unlessRefused(
    readRows(context, 'Users', { defaults: {}, deletedScope: 'deleted' }),
  );
  const namingGone = gone?.length
    ? idsIn(await automationsNaming(context, 'Users', idsIn(gone)))
    : [];
  await sideBySide(
    await readListing(context, context.codecs.automations.automations()),
    ({ summary, draft, published }) => {
      const [{ id, active }, name] = [summary, `${quote(summary.name)} (id ${summary.id})`];
      return findings.attempt(`The automation ${name}`, async () => {
        const graph = active ? published : draft;
        if (!graph || !draft)
          throw new SuppaError(
            'unconfirmed',
            "Its graph has a shape that the vendor's sources do not show.",
            '',
          );
        if (active && !isSameGraph(published, draft))
          findings.add(
            {
              check: 'unpublished',
              entity,
              problem: 'Its draft differs from the version that runs',
              mend: { operation: 'publish_automation', arguments: { automation_id: id } },
            },
            name,
          );
        const faults = [
          ...(await dataFaults(quiet, graph)),
          ...(namingGone.includes(id) ? ['It names a deleted person.'] : []),
        ];
        // What the settings hide is not missing.
        for (const fault of faults.filter((one) => !one.includes('SUPPA_')))
          findings.add(
            {
              check: 'broken_automations',
              entity,
              problem: `${name} names something that is missing`,
              mend: {
                operation: 'update_automation',
                arguments: { automation_id: id, nodes_json: '<the corrected nodes>' },
              },
            },
            fault,
          );
        if (active && findings.wants('failing_runs')) await checkRuns(quiet, findings, summary);
      });
    },
  );
}

export async function checkPublic(
  context: ReadContext,
  findings: Findings,
  entity: string,
): Promise<void> {
  const filters = [where('isPublic', '=', true)];
  const mend = {
    operation: 'update_records',
    arguments: {
      entity_name: entity,
      filters_json: [{ field: 'isPublic', value: true }],
      fields_json: { isPublic: false },
    },
  };
  for await (const rows of scanRows(context, entity, { filters, fields: { title: true } }))
    for (const { id, title } of rows)
      findings.add(
        { check: 'public', entity, problem: 'It is marked as public', mend },
        `${inLanguage(title, context.language) ?? ''} (id ${id})`,
      );
}
