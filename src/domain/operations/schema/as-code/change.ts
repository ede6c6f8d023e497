import type { Json } from '../../../base/json.js';
import { quote } from '../../../base/text/quote.js';

/** One thing that must change for the target to match the source. */
export type Change = {
  op: 'add' | 'change' | 'remove';
  about:
    | 'entity'
    | 'option'
    | 'field'
    | 'custom field'
    | 'enum value'
    | 'context'
    | 'form'
    | 'workspace'
    | 'menu item'
    | 'automation';
  /** Empty for what belongs to no entity. */
  entity: string;
  field?: string | undefined;
  /** The option, the property, the enum value, the context, or what names the form or the like. */
  key?: string | undefined;
  from?: Json | undefined;
  to?: Json | undefined;
  /** What could go wrong. A change without it is compatible. */
  risk?: string | undefined;
};

export const LOSES_DATA = 'what is stored there would be lost';

/** A file lifts a rule by merely not having it, as when it was added on the target alone. */
export const liftsRule = (rule: string): string => `the field would no longer be ${rule}`;

/** Each name of either side, with what the two sides have under it. */
export function paired<Item>(
  wanted: Item[],
  present: Item[],
  nameOf: (item: Item) => string,
): [string, Item | undefined, Item | undefined][] {
  const named = (items: Item[]): Map<string, Item> =>
    new Map(items.map((item) => [nameOf(item), item]));
  const [a, b] = [named(wanted), named(present)];
  return [...new Set([...a.keys(), ...b.keys()])].map((name) => [name, a.get(name), b.get(name)]);
}

/** All of them, so that accepting one does not hide another. */
export const risksOf = (...risks: (string | false)[]): string | undefined =>
  [risks.filter(Boolean).join('; ')].find(Boolean);

export function changeText({ op, about, entity, field, key, from, to }: Change): string {
  const values =
    from !== undefined
      ? `: ${quote(from)} → ${quote(to)}`
      : typeof to === 'string'
        ? ` (${to})`
        : '';
  const place = [entity, field].filter(Boolean).join('.');
  return `${[op, about, place, key].filter(Boolean).join(' ')}${values}`;
}

/** What `accept` calls a risky change. A removal has no name, nor has a change that no request makes. */
export function acceptName({ op, about, entity, field, key, risk }: Change): string | undefined {
  if (risk === undefined || op === 'remove' || about === 'entity') return undefined;
  if (field === undefined) return `${about.replace(' item', '')}:${key ?? ''}`;
  if (['type', 'subType', 'target'].includes(key ?? '')) return undefined;
  return [entity, field, key].filter(Boolean).join('.');
}
