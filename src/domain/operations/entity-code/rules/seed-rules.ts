import { FIELDS_OF_EVERY_RECORD } from '../../../core/write/fields/builder-checks.js';
import type { Expression } from '../../../ports/source-reader.js';
import type { CodeField, CodeModel, CodeSeed } from '../code-model.js';
import { declarationOf, isSpread, itemsOf, literalIn, propsOf } from '../expressions.js';
import { RELATION_DECORATORS } from '../sdk-table.js';
import { errorRule, type Hit } from './rule.js';

const recordsOf = ({ records }: CodeSeed): Expression[] =>
  itemsOf(records).filter(({ kind }) => kind === 'object');

/** Each value that a seed gives to a relation, with that relation. */
function relationValues(seed: CodeSeed): { field: CodeField; value: Expression }[] {
  const relations =
    seed.entity?.fields.filter(({ decorator }) => RELATION_DECORATORS.includes(decorator.name)) ??
    [];
  return recordsOf(seed).flatMap((record) =>
    relations.flatMap((field) =>
      [propsOf(record).get(field.name) ?? []].flat().map((value) => ({ field, value })),
    ),
  );
}

function isNumericId(value: Expression): boolean {
  return (
    typeof literalIn(propsOf(value).get('id') ?? value) === 'number' ||
    itemsOf(value).some(isNumericId)
  );
}

function isUnkeyed(record: Expression, { keyFields }: CodeSeed): boolean {
  const props = propsOf(record);
  return (
    keyFields !== undefined &&
    !isSpread(record) &&
    !props.has('$key') &&
    (keyFields.length === 0 || !keyFields.every((name) => props.has(name)))
  );
}

function outOfOrder(model: CodeModel): Hit[] {
  const placeOf = ({ id }: CodeSeed): Expression | undefined =>
    model.registered.find((part) => declarationOf(part) === id);
  return model.seeds.flatMap((seed) => {
    const own = placeOf(seed);
    const needed = relationValues(seed)
      .map(({ field }) => model.targetOf(field))
      .filter((target) => target && target !== seed.entity);
    // The order of two modules cannot be seen.
    const isLater = (other: Expression | undefined): boolean =>
      own !== undefined &&
      other?.at.file === own.at.file &&
      model.registered.indexOf(other) > model.registered.indexOf(own);
    const late = model.seeds.filter(
      (other) => needed.includes(other.entity) && isLater(placeOf(other)),
    );
    return late.map((other): Hit => [own?.at ?? seed.at, `${seed.name} needs ${other.name}`]);
  });
}

function unknownFields(model: CodeModel): Hit[] {
  return model.seeds.flatMap((seed) =>
    recordsOf(seed)
      .flatMap((record) => [...propsOf(record)])
      .filter(([key]) => seed.entity && !key.startsWith('$') && model.lacksField(seed.entity, key))
      .map(([key, { at }]): Hit => [at, key]),
  );
}

function unknownEnumValues(model: CodeModel): Hit[] {
  return model.seeds.flatMap((seed) =>
    (seed.entity?.fields ?? []).flatMap((field) => {
      const known = model.enumValuesOf(field);
      return recordsOf(seed)
        .flatMap((record) => propsOf(record).get(field.name) ?? [])
        .flatMap((given) => [given, ...itemsOf(given)])
        .flatMap((given): Hit[] => {
          const value = literalIn(propsOf(given).get('value') ?? given) ?? null;
          return known && value !== null && !known.includes(value)
            ? [[given.at, `${field.name}: ${JSON.stringify(value)}`]]
            : [];
        });
    }),
  );
}

/** The same text for two expressions that surely have the same value. */
function spellingOf(value: Expression): string {
  if (value.kind === 'literal') return JSON.stringify(value.value);
  if (value.kind === 'reference' && value.id !== undefined) return value.id;
  if (value.kind !== 'object' || value.open) return JSON.stringify(value.at);
  return `{${[...value.props]
    .map(([key, inner]) => `${key}:${spellingOf(inner)}`)
    .sort()
    .join()}}`;
}

function keyOf(record: Expression, { keyFields = [] }: CodeSeed): string | undefined {
  const props = propsOf(record);
  const names = props.has('$key') ? ['$key'] : keyFields;
  const values = names.flatMap((name) => props.get(name) ?? []);
  if (names.length === 0 || values.length < names.length) return undefined;
  return `${names.join()} = ${values.map(spellingOf).join()}`;
}

/** Across all the seeds of an entity, since they fill one table. */
function repeatedKeys({ seeds }: CodeModel): Hit[] {
  const seen = new Map<string, Expression>();
  return seeds.flatMap((seed) =>
    recordsOf(seed).flatMap((record): Hit[] => {
      const key = keyOf(record, seed);
      if (!seed.entity || key === undefined) return [];
      const first = seen.get(seed.entity.source.id + key);
      if (first) return [[record.at, `${seed.name} (first in ${first.at.file}:${first.at.line})`]];
      seen.set(seed.entity.source.id + key, record);
      return [];
    }),
  );
}

export const SEED_RULES = [
  errorRule(
    'E201',
    'A seed record has no key, so each start would insert it again',
    'Give it every one of importKeyFields, or a $key.',
    ({ seeds }) =>
      seeds.flatMap((seed) =>
        (seed.entity ? recordsOf(seed) : [])
          .filter((record) => isUnkeyed(record, seed))
          .map(({ at }): Hit => [at, seed.name]),
      ),
  ),
  errorRule(
    'E202',
    'A seed record sets a field that the platform fills',
    'Remove it.',
    ({ seeds }) =>
      seeds
        .flatMap(recordsOf)
        .flatMap((record) =>
          [...propsOf(record)]
            .filter(([key]) => FIELDS_OF_EVERY_RECORD.includes(key))
            .map(([key, { at }]): Hit => [at, key]),
        ),
  ),
  errorRule(
    'E203',
    'A seed points at a record by its id, which differs between tenants',
    "Give the target's key fields, or its $key.",
    ({ seeds }) =>
      seeds
        .flatMap(relationValues)
        .filter(({ value }) => isNumericId(value))
        .map(({ field, value }) => [value.at, field.name]),
  ),
  errorRule(
    'E204',
    'A seed record sets a field that its entity lacks',
    'Correct it, or add the field.',
    unknownFields,
  ),
  errorRule(
    'E205',
    'A seed record has a value that its enum lacks',
    "Use the enum's member.",
    unknownEnumValues,
  ),
  errorRule(
    'E206',
    'Two seed records have one key, so one would overwrite the other',
    'Change a key, or remove a record.',
    repeatedKeys,
  ),
  errorRule('E303', 'A seed is registered before one that it depends on', 'Swap them.', outOfOrder),
];
