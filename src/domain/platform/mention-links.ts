import { isJsonObject, mapValues, type Json } from '../base/json.js';

const MENTION = /<a\b([^<>]*\bid="mention-(\d+)"[^<>]*)>([^<>]*)<\/a>/g;

export const holdsMentions = (value: Json): boolean =>
  (typeof value === 'object' ? JSON.stringify(value) : String(value)).includes('mention-');

/**
 * The value with other ids in its mentions. On another tenant the same id is somebody else, so a
 * mention for which `idOf` has none becomes plain text.
 */
export function withMentions(
  value: Json,
  idOf: (id: number, name: string) => number | undefined,
): Json {
  if (Array.isArray(value)) return value.map((item) => withMentions(item, idOf));
  if (isJsonObject(value)) return mapValues(value, (inner) => withMentions(inner, idOf));
  if (typeof value !== 'string') return value;
  return value.replace(MENTION, (_link, attributes: string, old: string, text: string) => {
    const id = idOf(Number(old), text.replace(/^@/, ''));
    if (id === undefined) return text;
    return `<a${attributes.replace(/(?<=id="(?:mention-)?)\d+(?=")/g, String(id))}>${text}</a>`;
  });
}
