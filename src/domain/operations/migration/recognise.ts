import type { ReadContext } from '../../core/call/call-context.js';
import { fieldTypeNamed } from '../../core/write/fields/field-types.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import { withTwins } from './match-twins.js';
import { finalName, finalNames, type MigrationPlan, type PlannedEntity } from './migration-plan.js';
import { kinshipFinder, sharesTitle } from './vendor-names.js';

type KinshipOf = ReturnType<typeof kinshipFinder>;

async function clientFields(context: ReadContext, entity: string): Promise<FieldSchema[]> {
  const { fields } = await context.schemas.of(entity, { fresh: true });
  return fields.filter(({ isClientField, type }) => isClientField && type !== 'one-to-many');
}

function hasMostFields(
  { fields }: PlannedEntity,
  present: FieldSchema[],
  kinship: KinshipOf,
): boolean {
  const found = fields.filter((field) =>
    present.some(
      ({ name, title }) => kinship(field, name) === 'respelled' || sharesTitle(field, title),
    ),
  );
  return found.length * 2 > fields.length;
}

async function withFieldTwins(
  context: ReadContext,
  entity: PlannedEntity,
  kinship: KinshipOf,
): Promise<PlannedEntity> {
  const place = finalName(entity);
  const present = await clientFields(context, place);
  const fields = await withTwins(entity.fields, present, {
    place,
    kinship,
    isAlike: ({ type }, name) =>
      present.find((field) => field.name === name)?.type === fieldTypeNamed(type)?.type,
  });
  return { ...entity, fields };
}

/** A plan file holds only what was asked for, so it points at the rest by their names in 2.0. */
function pointingAt(others: PlannedEntity[], entity: PlannedEntity): PlannedEntity {
  const nameOf = finalNames(others);
  const fields = entity.fields.map((field) => ({ ...field, target: nameOf(field.target) }));
  return { ...entity, parent: nameOf(entity.parent), fields };
}

/** Finds what an earlier migration made under other names, so that nothing is made twice. */
export async function recognised(
  context: ReadContext,
  plan: MigrationPlan,
): Promise<MigrationPlan> {
  const kinship = kinshipFinder();
  const present = (await context.schemas.entities({ fresh: true })).map(
    ({ name, title, isClientEntity }) => ({ name, title, isPlatform: !isClientEntity }),
  );
  const all = await withTwins([...plan.entities, ...plan.others], present, {
    place: 'the tenant',
    kinship,
    isAlike: async (entity, name) =>
      entity.fields.length > 0 && hasMostFields(entity, await clientFields(context, name), kinship),
  });
  const others = all.slice(plan.entities.length);
  const entities = all
    .slice(0, plan.entities.length)
    .map((entity) => pointingAt(others, entity))
    .map(async (entity) =>
      present.some(({ name }) => name === finalName(entity))
        ? withFieldTwins(context, entity, kinship)
        : entity,
    );
  return { ...plan, entities: await Promise.all(entities), others };
}
