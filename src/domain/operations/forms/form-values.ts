import { isJsonObject, objectsIn, type Json, type JsonObject } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { readDecimal } from '../../base/text/numbers.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { inLanguage, textsOf } from '../../core/read/titles.js';
import { kindOf } from './element-types.js';
import { conditionShape } from './layout-checks.js';
import { childrenOf, nameOf } from './layout.js';
import { obeys, rulesOf } from './rules.js';

export type Blank = {
  name: string;
  label: string;
  type: Json | undefined;
  required: boolean;
  rules?: Json[];
  conditions?: Json | undefined;
};

const isEmpty = (value: Json | undefined): boolean =>
  value == null ||
  (typeof value === 'string' ? value.trim() === '' : Array.isArray(value) && value.length === 0);

/** The ways to say a value: a relation is its id, and an enum is its value too. */
const spellingsOf = (value: Json | undefined): string[] =>
  isJsonObject(value)
    ? [value.id, value.value].flatMap(spellingsOf)
    : Array.isArray(value)
      ? value.flatMap(spellingsOf)
      : value == null
        ? []
        : [String(value)];

/** A number, or the instant of an ISO date. */
const magnitudeOf = (text: string): number =>
  readDecimal(text) ?? (/^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text) : NaN);

function conditionHolds(
  comparator: string,
  given: Json | undefined,
  wanted: Json | undefined,
): boolean | undefined {
  const same =
    spellingsOf(given ?? (wanted === false ? false : null)).some((one) =>
      spellingsOf(wanted).includes(one),
    ) ||
    (isEmpty(given) && isEmpty(wanted));
  const [a, b] = [given, wanted].map((value) => magnitudeOf(spellingsOf(value)[0] ?? ''));
  const order = Math.sign((a ?? NaN) - (b ?? NaN));
  const results = {
    '=': same,
    '==': same,
    in: same,
    '!=': !same,
    'not in': !same,
    '>': order > 0,
    '>=': order >= 0,
    '<': order < 0,
    '<=': order <= 0,
  };
  const blanks = {
    empty: isEmpty(given),
    'is null': isEmpty(given),
    'not empty': !isEmpty(given),
    'is not null': !isEmpty(given),
  };
  return new Map(Object.entries({ ...results, ...blanks })).get(comparator);
}

/** With no values, whatever conditions could open. */
function isOpen(element: JsonObject, values: JsonObject | undefined): boolean {
  const conditions = objectsIn(element.conditions).flatMap(
    (given) => conditionShape.safeParse(given).data ?? [],
  );
  const isClosedBy = (flag: string, opener: string): boolean =>
    element[flag] === true && !conditions.some(({ action }) => action === opener);
  if (isClosedBy('hidden', 'show') || isClosedBy('disabled', 'enable')) return false;
  return conditions.every(({ field, comparator, value, action }) => {
    const result = values && conditionHolds(comparator, values[field.split('.')[0] ?? ''], value);
    return result === undefined || result === (action === 'show' || action === 'enable');
  });
}

/** Every element has a `fieldId`, so it tells only of a type that we do not know. */
function isInput(element: JsonObject): boolean {
  const kind = kindOf(element);
  return kind === undefined
    ? element.fieldId != null && element.schema === undefined
    : kind === 'input';
}

/** The inputs that a person could fill, given what is filled so far. */
export function openInputs(elements: JsonObject[], values?: JsonObject): JsonObject[] {
  return elements
    .filter((element) => isOpen(element, values))
    .flatMap((element) => (isInput(element) ? [element] : openInputs(childrenOf(element), values)));
}

export function blankOf(element: JsonObject, language: string): Blank {
  const rules = rulesOf(element);
  const name = nameOf(element);
  const others = rules.filter((rule) => rule !== 'required');
  const label = inLanguage(element.label, language) ?? name;
  return {
    name,
    label,
    type: element.type,
    required: rules.includes('required'),
    ...(others.length > 0 && { rules: others }),
    conditions: element.conditions,
  };
}

/** `values` are as given, and `seen` as conditions should see them. */
export function ruleFaults(
  { note }: ReadContext,
  elements: JsonObject[],
  values: JsonObject,
  seen: JsonObject,
): string[] {
  const inputs = openInputs(elements, seen);
  const names = inputs.map(nameOf);
  const strangers = Object.keys(values).filter((name) => !names.includes(name));
  const broken = inputs.flatMap((element) => {
    const [name, rules] = [nameOf(element), rulesOf(element).flatMap(textsOf)];
    if (isEmpty(values[name])) return rules.includes('required') ? [`${name} is required.`] : [];
    return rules.flatMap((rule) => {
      const results = textsOf(values[name]).map((text) => obeys(rule, text));
      if (results.includes(undefined))
        note(forAgent('left_out', `The rule ${rule} of ${name} could not be checked.`));
      return results.includes(false) ? [`${name} breaks the rule ${rule}.`] : [];
    });
  });
  return [
    ...strangers.map((name) => `${name} is not on the form, or is hidden or disabled.`),
    ...broken,
  ];
}
