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
  errorRule('E303', 'A seed is registered before one that it depends on', 'Swap them.', outOfOrder),
];
