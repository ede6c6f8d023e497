import { DateTime } from 'luxon';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { isJsonObject, type Json } from '../../../../domain/base/json.js';
import type { Reader } from '../card-facts.js';
import { WORDS, type Words } from './words.js';

export interface Locale {
  language: keyof typeof WORDS;
  /** For `Intl`. */
  tag: string;
  zone: string;
  words: Words;
}

const MOMENT = /^\d{4}-\d\d-\d\dT\d\d:\d\d.*(Z|[+-]\d\d:\d\d)$/;

export function localeOf(hostLocale: string | undefined, reader: Reader | undefined): Locale {
  const isUkrainian = reader?.language === 'uk' || /^uk\b/i.test(hostLocale ?? '');
  const language = isUkrainian ? 'uk' : 'en';
  const tag = isUkrainian ? 'uk-UA' : 'en-GB';
  return { language, tag, zone: reader?.timeZone ?? 'UTC', words: WORDS[language] };
}

export const LocaleContext = createContext(localeOf(undefined, undefined));

export const useLocale = (): Locale => useContext(LocaleContext);

/** With the year only if it is not this one. */
export function timeText(iso: string, { tag, zone }: Locale): string {
  const time = DateTime.fromISO(iso, { zone, locale: tag });
  if (!time.isValid) return iso;
  return time.toLocaleString({
    ...(!time.hasSame(DateTime.now().setZone(zone), 'year') && { year: 'numeric' }),
    ...(iso.includes('T') && { hour: '2-digit', minute: '2-digit' }),
    month: 'short',
    day: 'numeric',
  });
}

/** With `decimals`, as for money, every number of a column has that many. */
export const numberText = (value: number, { tag }: Locale, decimals?: number): string =>
  value.toLocaleString(tag, {
    minimumFractionDigits: decimals ?? 0,
    maximumFractionDigits: decimals ?? 6,
  });

/** Any value of a field. A related record goes by its title. */
export function valueText(value: Json | undefined, locale: Locale): string {
  const { words } = locale;
  if (value == null || value === '') return words.notSet;
  if (typeof value === 'boolean') return value ? words.yes : words.no;
  if (typeof value === 'number') return String(value);
  if (typeof value === 'string') return MOMENT.test(value) ? timeText(value, locale) : value;
  if (!isJsonObject(value))
    return value.map((item) => valueText(item, locale)).join(', ') || words.notSet;
  const { id, deletedAt, ...rest } = value;
  const title = rest.title ?? rest.fullName ?? rest.name ?? rest.value;
  const parts = title === undefined ? Object.values(rest).filter((one) => one != null) : [title];
  return parts.length === 0 && typeof id === 'number' ? `#${id}` : valueText(parts, locale);
}
