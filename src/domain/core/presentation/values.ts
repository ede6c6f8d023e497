import { DateTime } from 'luxon';
import {
  entriesOf,
  idOf,
  isBlank,
  isJsonObject,
  type Json,
  type JsonObject,
} from '../../base/json.js';
import { htmlText } from '../../base/text/html-text.js';
import { isHtml } from '../../base/text/html.js';
import { isDateOnly, isHtmlText, isOpaque, isTime, targetOf } from '../../platform/field-kinds.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import { languagesOf } from '../read/titles.js';
import type { Labels } from './labels.js';
import { spelledOut, type Words } from './words.js';

const INSTANT = /^\d{4}-\d\d-\d\dT\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:\d\d)$/;

/** A value, or one member of a list. `id` tells namesakes apart. */
export type Member = { text: string; id?: number | undefined };

export function isByLanguage(value: Json | undefined): value is JsonObject {
  const keys = isJsonObject(value) ? entriesOf(value).map(([key]) => key) : [];
  const languages = Object.keys(languagesOf(value));
  return (
    (languages.includes('en') || languages.includes('uk')) &&
    keys.every((key) => languages.includes(key) || key === 'id' || key === 'key')
  );
}

/** A text within JSON is data: it is neither HTML nor a time, and "2" is not 2. */
const jsonText = (text: string): string =>
  /^(?:[-\d.e+]+|true|false|null)$/.test(text) ? JSON.stringify(text) : text;

/** Stored values as a person reads them. */
export class Values {
  /** Whether any time of day was shown, which calls for naming the zone. */
  showedTime = false;

  constructor(
    private readonly labels: Labels,
    private readonly words: Words,
    private readonly zone: string,
  ) {}

  async members(value: Json, field: FieldSchema | undefined): Promise<Member[]> {
    if (isBlank(value)) return [];
    const items = Array.isArray(value) ? value : [value];
    if (!field || targetOf(field) === undefined)
      return items.map((item) => ({ text: this.plain(item, field) }));
    const titles = await this.labels.ofRelated(field, items);
    return items.map((item, at) => {
      const [id, title] = [idOf(item), titles[at] ?? undefined];
      if (title !== undefined) return { text: title, id };
      return { text: id === undefined ? this.plain(item, undefined) : `#${id}` };
    });
  }

  plain(value: Json, field: FieldSchema | undefined): string {
    if (value === null || isBlank(value)) return this.words.empty;
    if (typeof value === 'boolean') return value ? this.words.yes : this.words.no;
    if (typeof value === 'number') return String(value);
    if (typeof value === 'string')
      return field?.type === 'json' ? jsonText(value) : this.text(value, field);
    if (field?.type === 'json') return JSON.stringify(value);
    if (!Array.isArray(value)) return this.object(value);
    return value.map((item) => this.nested(item)).join(', ');
  }

  private text(text: string, field: FieldSchema | undefined): string {
    // A text field is shown as it is, whatever its text looks like.
    const isUntyped = field === undefined || isOpaque(field);
    if (isUntyped ? INSTANT.test(text) : isTime(field))
      return this.time(text, field !== undefined && isDateOnly(field));
    const isMarkup = (isUntyped || isHtmlText(field)) && isHtml(text);
    return isMarkup ? htmlText(text) || this.words.empty : text;
  }

  private time(iso: string, dateOnly: boolean): string {
    const time = DateTime.fromISO(dateOnly ? iso.slice(0, 10) : iso, {
      zone: this.zone,
      locale: this.words.language,
    });
    if (!time.isValid) return iso;
    this.showedTime ||= !dateOnly;
    return time.toFormat(dateOnly ? 'd MMM yyyy' : 'd MMM yyyy, HH:mm');
  }

  private object(value: JsonObject): string {
    if (value.new === null && Object.keys(value).length === 1) return this.words.newRecord;
    if (isByLanguage(value)) {
      const texts = Object.entries(languagesOf(value));
      if (texts.every(([, text]) => text === texts[0]?.[1])) return texts[0]?.[1] ?? '';
      return texts.map(([language, text]) => `${text} (${language})`).join(' / ');
    }
    const [id, title] = [idOf(value), this.labels.carried(value)];
    if (id !== undefined && title !== undefined) return `${title} (#${id})`;
    return entriesOf(value)
      .map(([key, inner]) => `${spelledOut(key)}: ${this.nested(inner)}`)
      .join(', ');
  }

  private nested(value: Json): string {
    const text = this.plain(value, undefined);
    const isOneItem = Array.isArray(value) && value.length === 1;
    return typeof value === 'object' && !isOneItem && text.includes(': ') ? `(${text})` : text;
  }
}
