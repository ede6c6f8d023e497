import { textAt } from '../../../base/json.js';
import { FIELDS_OF_EVERY_RECORD } from '../../../core/write/fields/builder-checks.js';
import type { Expression } from '../../../ports/source-reader.js';
import { isHidden, type CodeField, type CodeModel } from '../code-model.js';
import { declarationOf, literalIn } from '../expressions.js';
import { RELATION_DECORATORS, REVERSE_DECORATORS } from '../sdk-table.js';
import { atField, errorRule, violationRule, type Rule } from './rule.js';

const inverseOf = ({ decorator, options }: CodeField): Expression | undefined =>
  options.get('inverse') ??
  decorator.args
    .slice(1)
    .find((part) => part.kind === 'selector' || typeof literalIn(part) === 'string');

function inverseName(field: CodeField): string | undefined {
  const inverse = inverseOf(field);
  return inverse?.kind === 'selector' ? inverse.property : textAt(literalIn(inverse));
}

const isNamedByText = ({ decorator }: CodeField): boolean =>
  typeof literalIn(decorator.args[0]) === 'string';

/** The relation at the other end, `null` if that property is none, and nothing if it cannot be seen. */
function farEnd(field: CodeField, model: CodeModel): CodeField | null | undefined {
  const [target, name] = [model.targetOf(field), inverseName(field)];
  if (!target || name === undefined) return undefined;
  const found = target.fields.find(
    (one) => one.name === name && RELATION_DECORATORS.includes(one.decorator.name),
  );
  return (
    found ?? (target.role === 'own' || FIELDS_OF_EVERY_RECORD.includes(name) ? null : undefined)
  );
}

function relations(
  test: (field: CodeField, model: CodeModel) => boolean,
  decorators = RELATION_DECORATORS,
): Rule['find'] {
  return (model) =>
    model
      .decoratedAs(...decorators)
      .filter((field) => test(field, model))
      .map(atField);
}

export const RELATION_RULES = [
  errorRule(
    'E105',
    'A relation has no thunk',
    'Write () => Target.',
    relations((field) => field.decorator.args[0]?.kind !== 'thunk' && !isNamedByText(field)),
  ),
  errorRule(
    'E106',
    'A reverse relation names no field that points back at it',
    "Select the target's @ManyToOne to this entity (for a back reference, its @ManyToMany).",
    relations((field, model) => {
      const far = farEnd(field, model);
      if (!far) return inverseOf(field) === undefined && !isHidden(field, 'inverse');
      const expected = field.decorator.name === 'OneToMany' ? 'ManyToOne' : 'ManyToMany';
      const back = model.targetOf(far) ?? field.owner;
      return (
        far.decorator.name !== expected ||
        (back.name !== field.owner.name && !isHidden(back, 'name'))
      );
    }, REVERSE_DECORATORS),
  ),
  errorRule(
    'E111',
    'An inverse selects a property that is no relation',
    'Select the relation on the target, never its id.',
    relations((field, model) => farEnd(field, model) === null),
  ),
  violationRule(
    'W609',
    'The owning side of a relation has an inverse',
    'Remove it.',
    relations((field) => inverseOf(field) !== undefined, ['ManyToOne', 'ManyToMany']),
  ),
  errorRule(
    'E114',
    'A relation has no TypeScript type',
    'Type it as its target.',
    relations(({ type }) => !type),
  ),
  errorRule(
    'E115',
    "A relation's type disagrees with its decorator about being a list",
    'Use Target for @ManyToOne, and Target[] for the others.',
    relations(
      ({ type, decorator }) =>
        type !== undefined &&
        type.kind !== 'other' &&
        type.isArray === (decorator.name === 'ManyToOne'),
    ),
  ),
  violationRule(
    'W610',
    "A relation's type names another class than its thunk",
    'Make them the same.',
    relations(({ type, decorator }) => {
      const target = declarationOf(decorator.args[0]);
      return type?.id !== undefined && target !== undefined && type.id !== target;
    }),
  ),
  violationRule(
    'W615',
    "A relation's type names no class",
    'Type it as its target, not as any.',
    relations(({ type }) => type?.kind === 'other'),
  ),
  errorRule(
    'E116',
    "A relation's target is a class without @Entity",
    'Make it a stub: @Entity({ name, key }), extends SystemBaseEntity, an empty body.',
    relations(
      (field, model) =>
        model.classes.has(declarationOf(field.decorator.args[0])) && !model.targetOf(field),
    ),
  ),
  violationRule(
    'W620',
    'Outside an extension, a relation is named by text or typed by shape',
    'Point at a class, with a stub if need be.',
    relations(
      (field) =>
        field.owner.role !== 'extension' && (isNamedByText(field) || field.type?.kind === 'shape'),
    ),
  ),
];
