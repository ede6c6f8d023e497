import { quote } from '../../base/text/quote.js';
import { ENVELOPE, isEnum, targetOf, valuesTableOf } from '../../platform/field-kinds.js';
import type { Projection } from '../../platform/projection.js';
import { requirePath } from '../read/field-path.js';
import { refusal } from '../settings/policy.js';
import { isShared, type EntityLists } from './entity-lists.js';
import { hasOwnedRows } from './owned-rows.js';

/** Where a field leads: to an entity, into a value that no schema describes, or nowhere. */
type Lead = { entity: string; whyHidden: string | undefined } | undefined;

/** Nothing lies behind these, whether or not the schema shows them. */
const EVERYWHERE = ['id', 'createdAt', 'updatedAt', 'deletedAt'];

async function leadOf(lists: EntityLists, entity: string, name: string): Promise<Lead> {
  if (EVERYWHERE.includes(name)) return undefined;
  // A field that cannot be judged is refused, since it might lead anywhere.
  const { field } = await requirePath(lists.schemas, entity, name);
  if (field?.name !== name)
    throw refusal(`With entity lists set, ${quote(name)} cannot be one field's name.`);
  const target = name === ENVELOPE ? valuesTableOf(entity) : targetOf(field);
  if (target === undefined) return undefined;
  // Rows that a relation brings along cannot be filtered by their owner.
  const whyUnjudged =
    hasOwnedRows(target) && !isEnum(field)
      ? `SUPPA_ALLOWED_ENTITIES or SUPPA_DENIED_ENTITIES may hide rows of ${target}`
      : undefined;
  const whyHidden = (await lists.whyHidden(target, isShared(target))) ?? whyUnjudged;
  return { entity: target, whyHidden };
}

/** A filter, an order or a group may use the id of a hidden record, and nothing else of it. */
export async function assertPathVisible(
  lists: EntityLists,
  root: string,
  path: string,
): Promise<void> {
  const names = path.split('.');
  let entity = root;
  for (const [at, name] of names.entries()) {
    await lists.assertNotWithheld(entity, name);
    if (at === names.length - 1) return;
    const lead = await leadOf(lists, entity, name);
    if (!lead || names.slice(at + 1).join('.') === 'id') return;
    if (lead.whyHidden !== undefined)
      throw refusal(`${lead.whyHidden}, and ${quote(path)} leads there.`);
    entity = lead.entity;
  }
}

const asksOnlyId = (asked: Projection[string]): boolean =>
  asked === true ||
  (typeof asked === 'object' && Object.keys(asked).every((name) => name === 'id'));

/** The projection with each hidden relation shrunk to its id. One that a caller wrote is refused. */
export async function visibleProjection(
  lists: EntityLists,
  entity: string,
  fields: Projection,
  verbatim = false,
): Promise<Projection> {
  const entries = Object.entries(fields).map(
    async ([name, asked]): Promise<[string, Projection[string]] | undefined> => {
      if (verbatim) await lists.assertNotWithheld(entity, name);
      if ((await lists.whyWithheld(entity, name)) !== undefined) return undefined;
      // The schema may lag behind a new custom field, which asked for like this brings one value.
      if (asked === true && !(await lists.schemas.field(entity, name)) && /^\w+$/.test(name))
        return [name, asked];
      const lead = await leadOf(lists, entity, name);
      if (lead?.whyHidden !== undefined) {
        if (!verbatim || asksOnlyId(asked)) return [name, { id: true }];
        throw refusal(
          `${lead.whyHidden}, and ${quote(name)} leads there. Only its id can be read.`,
        );
      }
      if (!lead || typeof asked !== 'object') return [name, asked];
      return [name, await visibleProjection(lists, lead.entity, asked, verbatim)];
    },
  );
  return Object.fromEntries((await Promise.all(entries)).filter((entry) => entry !== undefined));
}
