import { entriesOf, objectOr, textAt, type JsonObject } from '../../../../domain/base/json.js';
import type { Screen } from './screen.js';
import { valueText } from './values.js';

/** A field of a schema has many keys and few of them set, so all but three share a column. */
export function schemaRow(field: JsonObject, screen: Screen): JsonObject {
  const { name, title, type, options, ...rest } = field;
  const { relationTarget, subType, ...rules } = { ...rest, ...objectOr(options) };
  const target = textAt(rest, 'relationTarget');
  const kind = textAt(rest, 'subType');
  const details = entriesOf(rules).map(([key, value]) =>
    value === true ? key : `${key} ${valueText(value, key, screen)}`,
  );
  return {
    name,
    title,
    type: [
      valueText(type, 'type', screen),
      target && `→ ${target}`,
      kind && `(${kind})`,
      ...details,
    ]
      .filter(Boolean)
      .join(' '),
  };
}
