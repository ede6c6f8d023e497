import { projectionOfColumns } from '../../../../domain/automations/find-tables.js';
import { graphOf } from '../../../../domain/automations/graph.js';
import { listIn } from '../../../../domain/forms/layout.js';
import { isJsonObject, objectsIn } from '../../../../domain/json.js';
import type { Check } from './check.js';
import { need, verify } from './findings.js';

function layoutCheck(
  column: string,
  belief: string,
  evidence: Check['evidence'],
  affects: string[],
): Check {
  return {
    name: `form-${column}`,
    belief,
    evidence,
    affects,
    async run(probe) {
      const rows = await probe.rows('Forms', { fields: { [column]: true } }, 50);
      const layouts = rows.flatMap((row) =>
        isJsonObject(row[column]) || Array.isArray(row[column]) ? [row[column]] : [],
      );
      need(layouts[0], `No form has anything in ${column}.`);
      const elements = layouts.flatMap((layout) => objectsIn(listIn(layout)));
      verify(
        elements.length > 0 && elements.every(({ id, type }) => id != null && type != null),
        'It holds no list of elements with ids and types.',
      );
    },
  };
}

export const FORM_CHECKS: Check[] = [
  layoutCheck('data', "A form's data column holds its elements in formShema.", 'documented', [
    'update_form',
    'add_field_to_form',
    'update_form_field',
    'submit_form',
  ]),
  layoutCheck(
    'schema',
    "A form's schema column holds a list of elements, bare or under a key.",
    'assumed',
    ['write_form_draft', 'form_kb'],
  ),
  {
    name: 'automation-graph',
    belief:
      'An entity named Automations, or as the profile says, keeps each graph as nodes and edges in a json field.',
    evidence: 'assumed',
    affects: ['get_automation', 'create_automation', 'update_automation', 'publish_automation'],
    async run(probe) {
      const { name } = probe.api.schema.guessEntity('automations');
      need(
        (await probe.api.schema.listEntities()).find((entity) => entity.name === name),
        `There is no ${name}. list_automations looks for similar names.`,
      );
      const columns = (await probe.api.schema.describe(name)).fields.filter(
        ({ type }) => type === 'json',
      );
      const rows = await probe.rows(
        name,
        { fields: projectionOfColumns(...columns.map((column) => column.name)) },
        20,
      );
      need(rows[0], 'The tenant has no automation.');
      verify(
        rows.some((row) => Object.values(row).some((value) => graphOf(value).nodes.length > 0)),
        'No json field holds a list of nodes.',
      );
    },
  },
];
