import { fold } from '../../base/text/names.js';
import type { CallContext, ReadContext } from '../../core/call/call-context.js';
import { FIELDS_OF_EVERY_RECORD } from '../../core/write/fields/builder-checks.js';
import { ENVELOPE } from '../../platform/field-kinds.js';
import type { LegacyApi, LegacyEntity, LegacyProp } from '../../ports/legacy-api.js';
import { chosen } from './chosen-entities.js';
import { namesOf } from './find-in-v1.js';
import { lossesOf, typeOf, type TargetOf } from './legacy-field.js';
import type { MigrationPlan, PlannedEntity, PlannedField } from './migration-plan.js';
import { V1_BUILT_INS } from './type-map.js';
import { validNames } from './valid-names.js';

/** An entity of 1.0 before its props are read. */
type Listed = PlannedEntity & { id: string };
type Read = { entity: PlannedEntity; unmapped: string[]; lost: string[] };

function namesFor(entities: LegacyEntity[], reserved: string[]): Promise<Map<string, string>> {
  const originals = new Map(entities.map((one) => [one.id, namesOf(one)[0] ?? one.id]));
  return validNames(originals, { longest: 30, capitalised: true, reserved });
}

/** Built-in entities are named last, so that including them changes no other name. */
async function namesById(
  context: ReadContext,
  entities: LegacyEntity[],
): Promise<Map<string, string>> {
  const reserved = (await context.schemas.entities())
    .filter(({ isClientEntity }) => !isClientEntity)
    .map(({ name }) => name);
  const own = await namesFor(
    entities.filter(({ isBuiltIn }) => !isBuiltIn),
    reserved,
  );
  const builtIn = await namesFor(
    entities.filter(({ isBuiltIn }) => isBuiltIn),
    [...reserved, ...own.values()],
  );
  return new Map([...builtIn, ...V1_BUILT_INS, ...own]);
}

/** The 1.0 id of each entity that a plan without built-in entities can name. */
export async function v1IdsByName(context: CallContext): Promise<Map<string, string>> {
  const own = (await (await context.legacy()).entities()).filter(({ isBuiltIn }) => !isBuiltIn);
  return new Map([...(await namesById(context, own))].map(([id, name]) => [name, id]));
}

/** By id, or where 1.0 gives none by a name or an alias that only one entity has. */
function targetFinder(entities: LegacyEntity[], names: Map<string, string>): TargetOf {
  return ({ relation }) => {
    if (!relation) return undefined;
    if (relation.targetId !== '') return names.get(relation.targetId);
    const [found, other] = entities.filter((entity) =>
      [entity.id, ...namesOf(entity)].map(fold).includes(fold(relation.targetName)),
    );
    return found && !other ? names.get(found.id) : undefined;
  };
}

const ownProps = async (legacy: LegacyApi, id: string): Promise<LegacyProp[]> =>
  (await legacy.props(id)).filter(({ isSystem }) => !isSystem);

function titleFieldOf(fields: PlannedField[]): string | undefined {
  const texts = fields
    .filter(({ type }) => type === 'text' || type === 'multi-language')
    .map(({ name }) => name);
  return texts.find((text) => text === 'title' || text === 'name') ?? texts[0];
}

async function read(
  legacy: LegacyApi,
  { id, ...entity }: Listed,
  targetOf: TargetOf,
): Promise<Read> {
  const props = await ownProps(legacy, id);
  const names = await validNames(new Map(props.map(({ name }) => [name, name])), {
    longest: 63,
    capitalised: false,
    reserved: [...FIELDS_OF_EVERY_RECORD, ENVELOPE, ...(entity.parent ? ['owner'] : [])],
  });
  const [fields, unmapped, lost]: [PlannedField[], string[], string[]] = [[], [], []];
  for (const prop of props) {
    const { name: v1Name, title, required, readOnly } = prop;
    const typed = await typeOf(legacy, prop, targetOf);
    const about = (remark: string): string => `${entity.name}.${v1Name}: ${remark}`;
    if (typeof typed === 'string') unmapped.push(about(typed));
    else {
      fields.push({ name: names.get(v1Name) ?? '', v1Name, title, ...typed, required, readOnly });
      lost.push(...lossesOf(prop, typed).map(about));
    }
  }
  return { entity: { ...entity, titleField: titleFieldOf(fields), fields }, unmapped, lost };
}

/** Enough of its fields to recognise it by. */
async function outlined(legacy: LegacyApi, entity: Listed): Promise<PlannedEntity> {
  const props = await ownProps(legacy, entity.id);
  return {
    ...entity,
    fields: props.map(({ name, title, type }) => ({ name, v1Name: name, title, type })),
  };
}

/** Names come from the whole 1.0 tenant, so that they do not depend on which entities are asked for. */
export async function planFromV1(
  context: CallContext,
  wanted: string[] | undefined,
  includesBuiltIn: boolean,
): Promise<MigrationPlan> {
  const legacy = await context.legacy();
  const all = await legacy.entities();
  const included = all.filter(({ isBuiltIn }) => includesBuiltIn || !isBuiltIn);
  const names = await namesById(context, included);
  const listed = included.map(({ id, title, alias, ownerId = '' }): Listed => ({
    id,
    name: names.get(id) ?? '',
    v1Name: Object.values(title)[0],
    v1Alias: alias,
    title,
    parent: included.some((owner) => owner.id === ownerId) ? names.get(ownerId) : undefined,
    fields: [],
  }));
  const [picked, targetOf] = [chosen(listed, wanted), targetFinder(all, names)];
  const reads = await Promise.all(picked.map((entity) => read(legacy, entity, targetOf)));
  const entities = reads.map(({ entity }) => entity);
  const needed = entities.flatMap(({ parent, fields }) => [
    parent,
    ...fields.map(({ target }) => target),
  ]);
  const others = listed
    .filter((entity) => !picked.includes(entity))
    .map(async (entity) => (needed.includes(entity.name) ? outlined(legacy, entity) : entity));
  return {
    entities,
    others: await Promise.all(others),
    unmapped: reads.flatMap(({ unmapped }) => unmapped),
    lost: reads.flatMap(({ lost }) => lost),
  };
}
