import { digestOf } from '../../base/text/digest.js';
import { toLatin } from '../../base/text/latin.js';
import { fold } from '../../base/text/names.js';

export interface NameRules {
  longest: number;
  /** PascalCase for an entity, camelCase for a field. */
  capitalised: boolean;
  reserved: string[];
}

function inLatin(original: string, { capitalised }: NameRules): string {
  if (/^[A-Za-z]\w*$/.test(original)) return original;
  const latin = toLatin(original);
  const joined = (latin.match(/[A-Za-z\d]+/g) ?? [])
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join('');
  const name = /^[A-Z]/.test(joined) ? joined : `N${joined}`;
  return capitalised ? name : name.charAt(0).toLowerCase() + name.slice(1);
}

/**
 * A valid name for each, by its key. A name that needs telling apart gets a suffix made from its own
 * key, so that neither the order of the list nor a later run changes it.
 */
export async function validNames(
  originals: Map<string, string>,
  rules: NameRules,
): Promise<Map<string, string>> {
  const items = [...originals].map(([key, original]) => ({
    key,
    original,
    name: inLatin(original, rules),
  }));
  const named = items.map(async ({ key, original, name }): Promise<[string, string]> => {
    const rivals = items.filter((other) => other.key !== key && fold(other.name) === fold(name));
    const outranksRivals = rivals.every(
      (other) => name === original && other.name !== other.original,
    );
    const isFree =
      outranksRivals && !rules.reserved.some((reserved) => fold(reserved) === fold(name));
    return [
      key,
      isFree && name.length <= rules.longest
        ? name
        : `${name.slice(0, rules.longest - 7)}_${(await digestOf(key)).slice(0, 6)}`,
    ];
  });
  return new Map(await Promise.all(named));
}
