import { FIELDS_OF_EVERY_RECORD } from '../builder/builder-guards.js';
import type { ModelField } from '../builder/field-input.js';
import { fieldTypeNamed } from '../builder/field-types.js';
import { plainTitle } from '../builder/titles-in-languages.js';
import type { CallContext } from '../operation/call-context.js';
import type { LegacyApi, LegacyEntity, LegacyProp } from '../ports/legacy-api.js';
import type { SchemaModel } from '../schema-code/model.js';
import { assertAllNamed } from '../schema-code/model.js';
import { ENVELOPE } from '../schema/field-kinds.js';
import { fold } from '../text/names.js';
import { quote } from '../text/quote.js';
import { V1_BUILT_INS, V1_RELATIONS, V1_TYPES } from './type-map.js';
import { validNames } from './valid-names.js';

export interface LegacyModel extends SchemaModel {
  renamed: string[];
  unmapped: string[];
}

type Typed = Pick<ModelField, 'type' | 'subType' | 'target' | 'values'>;

const codeNameOf = (entity: LegacyEntity): string =>
  entity.alias ?? Object.values(entity.title)[0] ?? entity.id;

/** What the prop is in 2.0, or why it is nothing there. */
async function typeOf(
  legacy: LegacyApi,
  prop: LegacyProp,
  names: Map<string, string>,
): Promise<Typed | string> {
  if (prop.type === 'enum' || prop.type === 'custom_enum') {
    const live = async (id: string): Promise<string[]> =>
      (await legacy.enumValues(id)).filter(({ deleted }) => !deleted).map(({ name }) => name);
    const values =
      prop.type === 'enum'
        ? prop.items
        : prop.enumId === undefined
          ? undefined
          : await live(prop.enumId);
    if (!values) return 'its values cannot be read';
    return {
      type: prop.multiple ? 'multi-enum' : 'enum',
      values: values.map((value) => ({ value, title: plainTitle(value) })),
    };
  }
  if (prop.type === 'relation') {
    const { type: kind = '', targetId = '' } = prop.relation ?? {};
    const [type, target] = [
      V1_RELATIONS.get(kind),
      names.get(targetId) ?? V1_BUILT_INS.get(targetId),
    ];
    if (type === undefined || (prop.multiple && type === 'many-to-one'))
      return `the relation type ${quote(kind)} has no sure match`;
    return target === undefined ? `its target ${targetId} has no match` : { type, target };
  }
  const plain = fieldTypeNamed(V1_TYPES.get(prop.type) ?? '');
  if (!plain) return `the type ${quote(prop.type)} has no match`;
  return prop.multiple
    ? `a list of ${prop.type} has no match`
    : { type: plain.type, subType: plain.subType };
}

async function modelOf(
  legacy: LegacyApi,
  entity: LegacyEntity,
  names: Map<string, string>,
): Promise<LegacyModel> {
  const [name = '', parent] = [names.get(entity.id), names.get(entity.ownerId ?? '')];
  const props = (await legacy.props(entity.id)).filter(({ isSystem }) => !isSystem);
  const reserved = [...FIELDS_OF_EVERY_RECORD, ENVELOPE, ...(parent ? ['owner'] : [])];
  const fieldNames = await validNames(new Map(props.map((prop) => [prop.name, prop.name])), {
    longest: 63,
    capitalised: false,
    reserved,
  });
  const renamed = name === codeNameOf(entity) ? [] : [`${codeNameOf(entity)} → ${name}`];
  const [fields, unmapped]: [ModelField[], string[]] = [[], []];
  for (const prop of props) {
    const [typed, field = ''] = [await typeOf(legacy, prop, names), fieldNames.get(prop.name)];
    if (typeof typed === 'string') unmapped.push(`${name}.${prop.name}: ${typed}`);
    else
      fields.push({
        name: field,
        ...typed,
        title: prop.title,
        required: prop.required,
        options: { readOnly: prop.readOnly },
      });
    if (typeof typed !== 'string' && field !== prop.name)
      renamed.push(`${name}.${prop.name} → ${field}`);
  }
  const texts = fields.filter(({ type }) => type === 'text').map((field) => field.name);
  const titleField = texts.find((text) => text === 'title' || text === 'name') ?? texts[0];
  return {
    entities: [
      { name, title: entity.title, parent, titleField, options: [], fields, customFields: [] },
    ],
    renamed,
    unmapped,
  };
}

function chosen(
  own: LegacyEntity[],
  wanted: string[] | undefined,
  names: Map<string, string>,
): LegacyEntity[] {
  if (!wanted) return own;
  const spellings = (entity: LegacyEntity): string[] => [
    entity.id,
    codeNameOf(entity),
    names.get(entity.id) ?? '',
    ...Object.values(entity.title),
  ];
  const picked = wanted.flatMap((typed) => {
    const found = own.filter((entity) => spellings(entity).map(fold).includes(fold(typed)));
    if (found.length === 0) assertAllNamed([typed], own.map(codeNameOf));
    return found.map(({ id }) => id);
  });
  return own.filter(({ id, ownerId = '' }) => picked.includes(id) || picked.includes(ownerId));
}

/** Names come from the whole 1.0 tenant, so that they do not depend on which entities are asked for. */
export async function legacyModel(
  context: CallContext,
  wanted: string[] | undefined,
): Promise<LegacyModel> {
  const legacy = await context.legacy();
  const own = (await legacy.entities()).filter(({ isBuiltIn }) => !isBuiltIn);
  const reserved = (await context.schemas.entities())
    .filter(({ isClientEntity }) => !isClientEntity)
    .map(({ name }) => name);
  const names = await validNames(new Map(own.map((entity) => [entity.id, codeNameOf(entity)])), {
    longest: 30,
    capitalised: true,
    reserved,
  });
  const models = await Promise.all(
    chosen(own, wanted, names).map((entity) => modelOf(legacy, entity, names)),
  );
  return {
    entities: models.flatMap(({ entities }) => entities),
    renamed: models.flatMap(({ renamed }) => renamed),
    unmapped: models.flatMap(({ unmapped }) => unmapped),
  };
}
