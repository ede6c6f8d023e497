import { isJsonObject, type Json } from '../../base/json.js';
import { fold } from '../../base/text/names.js';
import { textsOf } from './titles.js';

const TITLE_KEYS = ['title', 'name', 'fullName', 'fileName'];

/** The title, in each of its languages, that an object such as `{"id": 3, "name": "Pumps"}` gives its record. */
export function titlesGiven(given: Json, label: string | undefined): string[] {
  if (!isJsonObject(given)) return [];
  const keys = label === undefined || label === 'id' ? TITLE_KEYS : [label, ...TITLE_KEYS];
  const titles = keys.map((key) => textsOf(given[key]).filter((text) => text.trim() !== ''));
  return titles.find((texts) => texts.length > 0) ?? [];
}

export const shareATitle = (some: string[], others: string[]): boolean =>
  some.some((one) => others.some((other) => fold(one) === fold(other)));
