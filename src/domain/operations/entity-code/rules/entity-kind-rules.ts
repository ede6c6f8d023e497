import type { Decorator } from '../../../ports/source-reader.js';
import { isHidden, type CodeEntity, type CodeField, type CodeModel } from '../code-model.js';
import { literalIn, optionsIn, partsOf, stringsOf } from '../expressions.js';
import { IDENTITY_OPTIONS, REVERSE_DECORATORS } from '../sdk-table.js';
import { atEntity, atField, errorRule, violationRule, type Hit, type Rule } from './rule.js';

const isPart = ({ options }: CodeEntity): boolean =>
  literalIn(options.get('type')) === 'tabular-part';
const ownerOf = ({ fields }: CodeEntity): CodeField | undefined =>
  fields.find(({ name, decorator }) => name === 'owner' && decorator.name === 'ManyToOne');

const parts =
  (test: (part: CodeEntity, model: CodeModel) => boolean): Rule['find'] =>
  (model) =>
    model.entities.filter((entity) => isPart(entity) && test(entity, model)).map(atEntity);

const extensionFields =
  (test: (field: CodeField) => boolean): Rule['find'] =>
  (model) =>
    model.withRole('extension').flatMap(({ fields }) => fields.filter(test).map(atField));

const isEmptySystemClass = ({ source, fields }: CodeEntity): boolean =>
  source.base === 'SystemBaseEntity' && fields.length === 0;

const SQL_WORDS =
  /^(and|or|not|null|is|in|between|like|ilike|true|false|case|when|then|else|end|any|all|array|distinct|from|interval|current_\w+)$/i;

/** The columns that an index lists, or that a check's SQL names. */
function columnsCovered(decorator: Decorator): string[] {
  const lists = decorator.args.flatMap(partsOf).filter(({ kind }) => kind === 'array');
  if (decorator.name === 'Index') return lists.flatMap(stringsOf);
  const sql = (
    stringsOf(optionsIn(decorator).get('expression'))[0] ??
    decorator.args.flatMap(stringsOf).at(-1) ??
    ''
  ).replace(/'[^']*'|::\w+/g, '');
  return (sql.match(/\b[A-Za-z_]\w*\b(?!\s*\()/g) ?? []).filter((word) => !SQL_WORDS.test(word));
}

function foreignColumns({ source, fields }: CodeEntity): Hit[] {
  const own = fields.flatMap(({ name, options }) => [
    name,
    `${name}Id`,
    ...stringsOf(options.get('name')),
  ]);
  return source.decorators
    .filter(({ name }) => name === 'Index' || name === 'Check')
    .flatMap((decorator) =>
      columnsCovered(decorator)
        .filter((column) => !own.includes(column))
        .map((column): Hit => [decorator.at, column]),
    );
}

/** For tabular parts, stubs and extensions. */
export const ENTITY_KIND_RULES = [
  errorRule(
    'E108',
    "A tabular part has only one of type: 'tabular-part' and relationEntityName",
    'Give both.',
    (model) =>
      model
        .withRole('own')
        .filter(
          (entity) =>
            !isHidden(entity, 'type') &&
            (entity.options.has('relationEntityName') || !isHidden(entity, 'relationEntityName')) &&
            isPart(entity) !== entity.options.has('relationEntityName'),
        )
        .map(atEntity),
  ),
  errorRule(
    'E109',
    'A tabular part has no owner',
    'Add @ManyToOne(() => Parent) owner.',
    parts((part) => part.role === 'own' && !ownerOf(part)),
  ),
  errorRule(
    'E110',
    "A tabular part's owner is not the entity in relationEntityName",
    'Make them the same.',
    parts((part, model) => {
      const [owner, named] = [ownerOf(part), literalIn(part.options.get('relationEntityName'))];
      const parent = owner && model.targetOf(owner);
      return (
        parent !== undefined &&
        named !== undefined &&
        !isHidden(parent, 'name') &&
        parent.name !== named
      );
    }),
  ),
  violationRule(
    'W607',
    "A tabular part's importKeyFields do not start with owner",
    'Put owner first.',
    parts(
      (part) =>
        !isHidden(part, 'importKeyFields') &&
        (stringsOf(part.options.get('importKeyFields'))[0] ?? 'owner') !== 'owner',
    ),
  ),
  errorRule(
    'E117',
    "A stub has a field, which would become a column of another application's table",
    'Empty its body, or make it an extension.',
    (model) => model.withRole('stub').flatMap(({ fields }) => fields.map(atField)),
  ),
  violationRule(
    'W616',
    'A stub shares its file with another entity',
    'Give it a file of its own.',
    ({ entities }) =>
      entities
        .filter(
          (stub) =>
            (stub.role === 'stub' || isEmptySystemClass(stub)) &&
            entities.some(
              (other) => other !== stub && other.source.at.file === stub.source.at.file,
            ),
        )
        .map(atEntity),
  ),
  violationRule(
    'W617',
    "A stub's file is not named *.stub.entity.ts",
    'Rename the file.',
    (model) => model.withRole('own').filter(isEmptySystemClass).map(atEntity),
  ),
  violationRule(
    'W619',
    'A stub lacks its name, its key or SystemBaseEntity',
    'Write @Entity({ name, key }) and extends SystemBaseEntity.',
    (model) =>
      model
        .withRole('stub')
        .filter(
          (stub) =>
            stub.source.base !== 'SystemBaseEntity' ||
            !IDENTITY_OPTIONS.every((key) => stub.options.has(key) || isHidden(stub, key)),
        )
        .map(atEntity),
  ),
  violationRule(
    'W618',
    'An extension sets an entity option, which is ignored there',
    'Keep only name and key.',
    (model) =>
      model
        .withRole('extension')
        .flatMap(({ options }) =>
          [...options]
            .filter(([key]) => !IDENTITY_OPTIONS.includes(key))
            .map(([key, { at }]): Hit => [at, key]),
        ),
  ),
  errorRule(
    'E118',
    'An extension has a reverse relation',
    'Remove it.',
    extensionFields(({ decorator }) => REVERSE_DECORATORS.includes(decorator.name)),
  ),
  errorRule(
    'E119',
    'An extension has a primary column',
    'Remove primary.',
    extensionFields(({ options }) => literalIn(options.get('primary')) === true),
  ),
  errorRule(
    'E120',
    "An extension's column is nullable: false with no default",
    'Give it a default: the table already has rows.',
    extensionFields(
      (field) =>
        literalIn(field.options.get('nullable')) === false &&
        !field.options.has('default') &&
        !isHidden(field, 'default'),
    ),
  ),
  errorRule(
    'E121',
    "An extension's @Index or @Check covers a column that it does not declare",
    'Cover only your own columns.',
    (model) => model.withRole('extension').flatMap(foreignColumns),
  ),
];
