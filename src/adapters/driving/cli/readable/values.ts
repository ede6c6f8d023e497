import {
  entriesOf,
  isJsonObject,
  textAt,
  type Json,
  type JsonObject,
} from '../../../../domain/base/json.js';
import { htmlText, toLine } from '../../../../domain/base/text/html-text.js';
import { isHtml } from '../../../../domain/base/text/html.js';
import { Calendar } from '../../../../domain/base/time/calendar.js';
import { inLanguage, languagesOf, textsOf } from '../../../../domain/core/read/titles.js';
import { OPEN_STATUSES } from '../../../../domain/core/read/stages.js';
import type { Screen } from './screen.js';

/** The fields by which people know a record, the likeliest first. They are never HTML. */
export const TITLES = ['title', 'fullName', 'name', 'fileName'];

const INSTANT = /^\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)$/;

function localTime(instant: string, { now, zone }: Screen): string {
  const local = new Calendar(now, zone).local(instant);
  return INSTANT.test(local) ? local.slice(0, 16).replace('T', ' ') : instant;
}

function isTranslated(value: JsonObject, { language }: Screen): boolean {
  const texts = languagesOf(value);
  return (
    ['en', 'uk', language].some((code) => code in texts) &&
    Object.keys(value).every((key) => key === 'key' || /^[a-z]{2}([-_]\w+)?$/.test(key))
  );
}

/** A related record as an answer brings it: its id, its title, and for a stage its status. */
export function isReference(value: Json | undefined): value is JsonObject & { id: number } {
  if (!isJsonObject(value) || typeof value.id !== 'number') return false;
  const { id, deletedAt, status, ...rest } = value;
  const [label, ...more] = entriesOf(rest).map(([, inner]) => inner);
  const isTitle = label == null || typeof label === 'string' || textsOf(label).length > 0;
  return more.length === 0 && isTitle && typeof label !== 'number' && (!status || 'name' in rest);
}

function referenceText(reference: JsonObject & { id: number }, screen: Screen): string {
  const { id, deletedAt, status, ...rest } = reference;
  const [key, label] = entriesOf(rest)[0] ?? ['id', null];
  const text = valueText(label, key, screen) || `#${id}`;
  return deletedAt == null ? text : `${text} (deleted)`;
}

function objectText(value: JsonObject, screen: Screen): string {
  if (isTranslated(value, screen)) return inLanguage(value, screen.language) ?? '';
  if (isReference(value)) return referenceText(value, screen);
  const members = entriesOf(value).filter(([key, inner]) => key !== 'deletedAt' || inner !== null);
  return members.map(([key, inner]) => `${key}: ${valueText(inner, key, screen)}`).join(', ');
}

export const isMarkup = (text: string, key: string): boolean =>
  !TITLES.includes(key) && isHtml(text);

/** The value of the field `key` in a few words. It is not yet fit for a terminal. */
export function valueText(value: Json | undefined, key: string, screen: Screen): string {
  if (value == null) return '';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'number') return String(value);
  if (typeof value === 'string') {
    if (INSTANT.test(value)) return localTime(value, screen);
    return isMarkup(value, key) ? toLine(value) : value;
  }
  if (!Array.isArray(value)) return objectText(value, screen);
  const isDetailed = value.some((item) => isJsonObject(item) && !isReference(item));
  return value.map((item) => valueText(item, key, screen)).join(isDetailed ? '; ' : ', ');
}

/** Text with its paragraphs, lists and the addresses of its links. */
export const proseText = (text: string, key: string): string =>
  isMarkup(text, key) ? htmlText(text) : text;

/** Only a task has `due`, and then its stage came with it. Open is as the task filters mean it. */
export function isOverdue(row: JsonObject, { now }: Screen): boolean {
  const { deadline, due, stage, closedAt } = row;
  if (typeof due !== 'string' || typeof deadline !== 'string') return false;
  const isOpen =
    stage == null ? closedAt == null : OPEN_STATUSES.includes(textAt(stage, 'status') ?? '');
  return isOpen && Date.parse(deadline) < now.getTime();
}

/** `due` says again what `deadline` does, once both are local. */
export const repeatsAnother = (row: JsonObject, key: string): boolean =>
  key === 'due' && 'deadline' in row;
