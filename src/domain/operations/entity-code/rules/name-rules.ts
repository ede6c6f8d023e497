import { isSameName } from '../../../base/text/names.js';
import { newEntityName } from '../../../core/write/fields/field-input.js';
import { isHidden, type CodeEntity, type CodeModel } from '../code-model.js';
import { stringsOf } from '../expressions.js';
import { errorRule, type Hit } from './rule.js';

/** A stub and an extension repeat the name of an entity that is declared elsewhere. */
const declared = (model: CodeModel): CodeEntity[] =>
  model
    .withRole('own')
    .filter((entity) => !isHidden(entity, 'name') && entity.source.base !== 'SystemBaseEntity');

const atName = ({ source, name }: CodeEntity): Hit => [source.at, name];

function repeatedNames(model: CodeModel): Hit[] {
  return declared(model).flatMap((entity, at, all): Hit[] => {
    const first = all.slice(0, at).find(({ name }) => isSameName(name, entity.name));
    return first ? [[entity.source.at, `${entity.name} (also in ${first.source.at.file})`]] : [];
  });
}

function unknownKeyFields(model: CodeModel): Hit[] {
  const lists = [
    ...model.entities.map((entity) => ({
      entity,
      at: entity.source.at,
      keyFields: stringsOf(entity.options.get('importKeyFields')),
    })),
    ...model.seeds.filter(({ hasOwnKeyFields }) => hasOwnKeyFields),
  ];
  return lists.flatMap(({ entity, at, keyFields = [] }) =>
    keyFields
      .filter((path) => entity && model.lacksField(entity, path.replace(/\..*/, '')))
      .map((path): Hit => [at, path]),
  );
}

export const NAME_RULES = [
  errorRule(
    'E122',
    "An entity's name is not valid",
    'Use 1 to 30 Latin letters, digits or underscores.',
    (model) =>
      declared(model)
        .filter(({ name }) => !newEntityName.safeParse(name).success)
        .map(atName),
  ),
  errorRule(
    'E123',
    'Two classes declare one entity',
    'Rename one, or make it a stub or an extension.',
    repeatedNames,
  ),
  errorRule(
    'E124',
    'importKeyFields names no field of the entity',
    'Correct it, or add the field.',
    unknownKeyFields,
  ),
];
