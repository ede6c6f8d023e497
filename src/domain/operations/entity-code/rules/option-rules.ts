import { textAt } from '../../../base/json.js';
import { nearest } from '../../../base/text/nearest.js';
import type { Expression, SdkNames } from '../../../ports/source-reader.js';
import { columnTypeOf, enumOf, type CodeField, type CodeModel } from '../code-model.js';
import { literalIn, propsOf } from '../expressions.js';
import { ENUM_DECORATORS, FIELD_DECORATORS, OPTION_DEFAULTS, SDK_TABLE } from '../sdk-table.js';
import { isSqlValue } from '../sql-value.js';
import { advisoryRule, atField, errorRule, violationRule, type Hit, type Rule } from './rule.js';

function isNoSql(value: Expression | undefined): boolean {
  if (value?.kind !== 'literal') return ['object', 'array', 'thunk'].includes(value?.kind ?? '');
  return value.value !== null && !(typeof value.value === 'string' && isSqlValue(value.value));
}

const keysIn = (holders: { options: Map<string, Expression> }[]): Hit[] =>
  holders.flatMap(({ options }) => [...options].map(([key, { at }]): Hit => [at, key]));

const USED: Record<keyof SdkNames, (model: CodeModel) => Hit[]> = {
  entityOptions: (model) => keysIn(model.entities),
  columnOptions: (model) => keysIn(model.decoratedAs('Column')),
  fieldTypes: (model) =>
    model.decoratedAs('Column').flatMap((field) => {
      const type = columnTypeOf(field);
      return type === undefined
        ? []
        : [[field.options.get('type')?.at ?? field.at, type] satisfies Hit];
    }),
};

/** Names that the typings lack, or, where there are none, that our table lacks. */
function strangers(kind: keyof SdkNames, byTypings: boolean): Rule['find'] {
  return (model) => {
    const typed = model.application.sdk?.[kind];
    if (byTypings !== (typed !== undefined)) return [];
    const known = typed ?? SDK_TABLE[kind];
    return USED[kind](model)
      .filter(([, name]) => !known.includes(name))
      .map(([at, name]) => {
        const near = nearest(name, known);
        return [at, near === undefined ? name : `${name} (nearest: ${near})`];
      });
  };
}

function misused({ application, entities }: CodeModel): Hit[] {
  const bases = new Set(application.classes.map(({ baseId }) => baseId));
  return application.classes.flatMap((source) => {
    const mayHaveFields =
      bases.has(source.id) || entities.some((entity) => entity.source === source);
    const onFields = source.properties.flatMap(({ decorators }) =>
      decorators
        .filter(({ name }) => [...FIELD_DECORATORS, 'Entity'].includes(name))
        .filter(
          ({ name, isCalled }, at) => at > 0 || !isCalled || !mayHaveFields || name === 'Entity',
        ),
    );
    const onClass = source.decorators.filter(
      ({ name, isCalled }) => FIELD_DECORATORS.includes(name) || (name === 'Entity' && !isCalled),
    );
    return [...onClass, ...onFields].map(({ at, name }): Hit => [at, `@${name}`]);
  });
}

export const OPTION_RULES = [
  errorRule(
    'E101',
    "The SDK's @Entity has no such option",
    'Correct or remove it.',
    strangers('entityOptions', true),
  ),
  errorRule(
    'E102',
    "The SDK's @Column has no such option",
    'Correct or remove it.',
    strangers('columnOptions', true),
  ),
  errorRule('E107', 'The SDK has no such field type', 'Correct it.', strangers('fieldTypes', true)),
  advisoryRule(
    'W601',
    'This option is not in our table, which is incomplete',
    'Check its spelling, or install @suppa/sdk.',
    (model) => [
      ...strangers('entityOptions', false)(model),
      ...strangers('columnOptions', false)(model),
    ],
  ),
  advisoryRule(
    'W602',
    'This field type is not in our table, which is incomplete',
    'Check its spelling, or install @suppa/sdk.',
    strangers('fieldTypes', false),
  ),
  errorRule(
    'E103',
    'A default is not SQL in a string',
    `Write "'draft'", '0', 'true' or 'now()'.`,
    (model) =>
      model
        .decoratedAs('Column')
        .filter(({ options }) => isNoSql(options.get('default')))
        .map(atField),
  ),
  errorRule(
    'E104',
    'A decorator is uncalled, doubled, or out of place',
    'Call @Entity() on the class, and one field decorator on each property.',
    misused,
  ),
  violationRule(
    'W611',
    'An enum key is not PascalCase',
    'Rename the key, and keep its value.',
    (model) => {
      const used = new Set(model.decoratedAs(...ENUM_DECORATORS).map(enumOf));
      const members = model.application.enums
        .filter(({ id }) => used.has(id))
        .flatMap((one) => one.members);
      return members
        .filter(({ name }) => !/^[A-Z][A-Za-z\d]*$/.test(name) || /^[A-Z]{4,}$/.test(name))
        .map(({ at, name }) => [at, name]);
    },
  ),
  violationRule('W612', "An option restates the platform's default", 'Remove it.', ({ fields }) =>
    fields
      .flatMap(({ options }) => [...options, ...propsOf(options.get('options'))])
      .filter(
        ([key, value]) => OPTION_DEFAULTS.has(key) && OPTION_DEFAULTS.get(key) === literalIn(value),
      )
      .map(([key, { at }]) => [at, key]),
  ),
  violationRule(
    'W613',
    'An enum has a global name, but no other field shares it',
    'Remove the name.',
    (model) => {
      const globalName = ({ options, decorator }: CodeField): string | undefined =>
        textAt(literalIn(options.get('name') ?? decorator.args[1]));
      const named = model
        .decoratedAs(...ENUM_DECORATORS)
        .filter((field) => globalName(field) !== undefined);
      return named
        .filter(
          (field) =>
            !named.some((other) => other !== field && globalName(other) === globalName(field)),
        )
        .map(atField);
    },
  ),
];
