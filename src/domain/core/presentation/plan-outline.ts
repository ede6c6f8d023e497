import { entriesOf, isJsonObject, objectOr, type Json, type JsonObject } from '../../base/json.js';
import { readFilters } from '../../platform/filters.js';
import type { Item, Outline } from '../call/outline.js';
import type { Plan } from '../call/plan.js';

export const MOST_ITEMS = 20;
/** A plan only sums these up, since the caller knows them. The person has not seen them. */
const SUMMED_UP = ['markdown', 'blocks_json', 'schema_json'];

function itemsOf({ target: { entity }, current }: Plan, proposed: Json): Item[] {
  if (isJsonObject(proposed)) return [{ entity, before: objectOr(current), after: proposed }];
  if (Array.isArray(proposed) && proposed.every(isJsonObject))
    return proposed.map((after) => ({ entity, fate: 'create', after }));
  return [{ before: { value: current ?? undefined }, after: { value: proposed } }];
}

async function joinedOutline(parts: Plan[]): Promise<Outline> {
  const outlines = await Promise.all(parts.map((part) => outlineOf(part, part.proposed, {})));
  const items = parts.flatMap(({ target: { entity, id, title } }, at) => {
    const { items: own = [], details } = outlines[at] ?? {};
    const named = own.map((item) => ({ entity, ...(id !== null && { id }), title, ...item }));
    return details ? [...named, { after: details, isVerbatim: true }] : named;
  });
  const hidden = outlines.reduce(
    (sum, { items: own, total = own.length }) => sum + total - own.length,
    0,
  );
  return { items, total: items.length + hidden };
}

/** The plan's own outline, or one made from its preview. */
export async function outlineOf(plan: Plan, proposed: Json, args: JsonObject): Promise<Outline> {
  if (plan.outline) return plan.outline();
  if (plan.parts) return joinedOutline(plan.parts);
  const unseen = entriesOf(args).filter(([name]) => SUMMED_UP.includes(name));
  return {
    selection: { filters: readFilters(args.filters_json ?? []) },
    items: itemsOf(plan, proposed),
    details: Object.fromEntries(unseen),
  };
}
