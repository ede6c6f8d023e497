import { isToOne } from '../../platform/field-kinds.js';
import { allOf, anyOf, where, type Filter } from '../../platform/filters.js';
import type { EntitySchema, FieldSchema } from '../../ports/schema-api.js';
import type { ReadContext } from '../call/call-context.js';
import { isSetByTenant } from './entity-slots.js';
import { referrersIn } from './references.js';
import type { Slot } from './slots.js';
import { OPEN_STATUSES } from './stages.js';

/** Who did something, as against who must: `author`, `closedBy`, `approved_by`. */
const HISTORY = /^(author|creator)|(?<=[a-z])By$|_by$/;

export const isHistory = (slot: Slot): boolean =>
  isSetByTenant(slot) || HISTORY.test(slot.field.name);

/** The fields that name the people who answer for an entity's records. */
export async function responsibleSlots(context: ReadContext, entity: string): Promise<Slot[]> {
  return (await referrersIn(context, entity, 'Users')).flatMap(({ slot }) =>
    isHistory(slot) ? [] : slot,
  );
}

/** The tasks that are open or deferred. */
export const IS_UNCLOSED: Filter = anyOf(
  where('stage.status.value', 'in', [...OPEN_STATUSES, 'deferred']),
  allOf(where('stage.status.value', 'is null'), where('closedAt', 'is null')),
);

/** Any other record is closed once it has a `closedAt`, where its entity has that field. */
export const unclosedIn = ({ fields }: EntitySchema): Filter[] =>
  fields.some(({ name }) => name === 'closedAt') ? [where('closedAt', 'is null')] : [];

export type Checklists = {
  entity: string;
  toTask: string;
  fields: FieldSchema[];
  tick: string | undefined;
};

/** No source gives a checklist's fields, so they are taken from the tenant's schema. */
export async function checklistsOf({
  schemas,
  isVisible,
}: ReadContext): Promise<Checklists | undefined> {
  const entity = (await schemas.of('Tasks')).fields.find(
    ({ name }) => name === 'checklists',
  )?.relationTarget;
  if (entity === undefined || !(await isVisible(entity))) return undefined;
  const { fields } = await schemas.of(entity);
  const toTask = fields.find((field) => isToOne(field) && field.relationTarget === 'Tasks')?.name;
  const tick = fields.find(
    ({ name, type }) => type === 'boolean' && /done|check|complet|finish/i.test(name),
  )?.name;
  return toTask === undefined ? undefined : { entity, toTask, fields, tick };
}
