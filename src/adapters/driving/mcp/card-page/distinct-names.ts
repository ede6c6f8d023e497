import { idOf, isJsonObject, type Json } from '../../../../domain/base/json.js';
import { valueText, type Locale } from './locale.js';

/** Names any of these values, and tells namesakes apart by their ids. */
export function distinctNames(values: Json[], locale: Locale): (value: Json) => string {
  const idsByName = new Map<string, Set<number | undefined>>();
  for (const value of values) {
    const name = valueText(value, locale);
    idsByName.set(name, (idsByName.get(name) ?? new Set<number>()).add(idOf(value)));
  }
  return (value) => {
    const name = valueText(value, locale);
    const id = isJsonObject(value) ? idOf(value) : undefined;
    return id !== undefined && idsByName.get(name)?.size !== 1 ? `${name} #${id}` : name;
  };
}
