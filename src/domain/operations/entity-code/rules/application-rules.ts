import { textAt } from '../../../base/json.js';
import type { Expression, Spot } from '../../../ports/source-reader.js';
import { optionArguments, type CodeModel } from '../code-model.js';
import {
  declarationOf,
  isIndirect,
  isSpread,
  itemsOf,
  literalIn,
  partsOf,
  stringsOf,
} from '../expressions.js';
import { RELATION_DECORATORS } from '../sdk-table.js';
import { advisoryRule, errorRule, type Hit } from './rule.js';

const TSCONFIG: Spot = { file: 'tsconfig.json', line: 1, column: 1 };

const autoloadPaths = ({ registered }: CodeModel): Expression[] =>
  registered.filter((part) => /[/*]/.test(textAt(literalIn(part)) ?? ''));

/** Parts of the registrations that could hold anything. */
function hiddenRegistrations(model: CodeModel): Expression[] {
  const isKnown = (id: string | undefined): boolean =>
    model.classes.has(id) || model.seeds.some((seed) => seed.id === id);
  return model.registered.filter(
    (part) =>
      isSpread(part) ||
      ['call', 'unknown'].includes(part.kind) ||
      (part.kind === 'reference' && part.from !== 'package' && !isKnown(part.id)),
  );
}

function unregistered(model: CodeModel, items: { id: string; name: string; at: Spot }[]): Hit[] {
  if (hiddenRegistrations(model).length + autoloadPaths(model).length > 0) return [];
  const ids = new Set(model.registered.map(declarationOf));
  const modules = model.application.registrations.map(({ at }) => at.file);
  const moduleFor = (file: string): string =>
    modules
      .filter((module) => file.startsWith(module.replace(/[^/]*$/, '')))
      .sort((a, b) => b.split('/').length - a.split('/').length)[0] ??
    modules[0] ??
    'a new module';
  return items
    .filter(({ id }) => !ids.has(id))
    .map(({ at, name }) => [at, `${name} (edit ${moduleFor(at.file)})`]);
}

/** The options whose values some rule judges. */
const JUDGED = {
  entities: ['name', 'type', 'relationEntityName', 'importKeyFields'],
  fields: ['default', 'nullable', 'primary', 'inverse'],
};

function hiddenParts(model: CodeModel): Hit[] {
  const options = [
    ...[...model.entities, ...model.fields].flatMap(optionArguments),
    ...model.entities.flatMap((one) =>
      JUDGED.entities.flatMap((key) => partsOf(one.options.get(key))),
    ),
    ...model.fields.flatMap((one) => JUDGED.fields.flatMap((key) => one.options.get(key) ?? [])),
  ];
  const records = model.seeds.flatMap(({ records: list }) =>
    list ? [list, ...itemsOf(list)] : [],
  );
  const hits = (parts: Expression[], subject: string): Hit[] =>
    parts.map(({ at }) => [at, subject]);
  return [
    ...hits(options.filter(isIndirect), 'options'),
    ...hits(records.filter(isIndirect), 'records'),
    ...hits(hiddenRegistrations(model), 'a registration'),
  ];
}

function notChecked(model: CodeModel): Hit[] {
  const lost = model.decoratedAs(...RELATION_DECORATORS).filter(
    ({
      decorator: {
        args: [target],
      },
    }) =>
      target?.kind === 'thunk' &&
      !(
        target.body.kind === 'reference' &&
        (target.body.from === 'package' || model.classes.has(target.body.id))
      ),
  );
  return [
    ...(model.entities.length === 0
      ? [[TSCONFIG, 'every check, as no @Entity class was found'] satisfies Hit]
      : []),
    ...(model.application.missingFlags || model.entities.length === 0
      ? []
      : [
          [
            TSCONFIG,
            'the decorator flags, as tsconfig.json or its base was not found',
          ] satisfies Hit,
        ]),
    ...lost.map(({ at, name }): Hit => [
      at,
      `the target of ${name}, which was not found among the sources`,
    ]),
    ...model.seeds
      .filter(({ entity, records }) => !entity || !records)
      .map(({ at, name }): Hit => [at, `the records of ${name}, whose entity or shape is unknown`]),
    ...autoloadPaths(model)
      .slice(0, 1)
      .map(({ at }): Hit => [at, 'registration, which goes by a path']),
  ];
}

export const APPLICATION_RULES = [
  errorRule('E100', 'A file cannot be parsed', 'Mend its syntax.', ({ application }) =>
    application.syntaxErrors.map(({ at, message }) => [at, message]),
  ),
  errorRule('E301', 'An entity is not in EntityModule.forFeature()', 'Add it there.', (model) =>
    unregistered(
      model,
      model.entities.map(({ source }) => source),
    ),
  ),
  errorRule('E302', 'A seed is not in EntityModule.forFeature()', 'Add it there.', (model) =>
    unregistered(
      model,
      model.seeds.filter(({ entity }) => entity),
    ),
  ),
  errorRule(
    'E501',
    'A decorator flag is off in tsconfig.json',
    'Set it to true.',
    ({ application, entities }) =>
      (entities.length > 0 ? (application.missingFlags ?? []) : []).map((flag) => [TSCONFIG, flag]),
  ),
  errorRule(
    'E502',
    'An autoload path points at sources, which do not run',
    'Point it at dist/ and .js files.',
    (model) =>
      autoloadPaths(model).flatMap((path) =>
        stringsOf(path)
          .filter((text) => /(^|\/)src\/|\.ts$/.test(text) && !/dist\/.*js/.test(text))
          .map((text): Hit => [path.at, text]),
      ),
  ),
  advisoryRule(
    'W606',
    'This comes by a spread or a reference, and was not checked',
    'Write it in place.',
    hiddenParts,
  ),
  advisoryRule(
    'W624',
    'A check could NOT run',
    'Mend the cause, or check this yourself.',
    notChecked,
  ),
];
