import { isJsonObject, objectsIn } from '../../../../domain/base/json.js';
import { listIn } from '../../../../domain/operations/forms/layout.js';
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
];
