import { entriesOf, isJsonObject, mapValues, type Json, type JsonObject } from '../../base/json.js';

/** A shorter value costs little more than its marker, and reads better. */
const LONG_VALUE_CHARS = 200;

const MARKER = /^<\d+ (?:chars|more items) — [^<>]*>$/;

export const marker = (size: number, unit: 'chars' | 'more items', why: string): string =>
  `<${size} ${unit} — ${why}>`;

/** Whether a value is, or holds, one of the markers that stand in for trimmed text. */
export function holdsMarker(value: Json | undefined): boolean {
  if (typeof value === 'string') return MARKER.test(value);
  return typeof value === 'object' && value !== null && Object.values(value).some(holdsMarker);
}

export function sizeOf(value: Json): number {
  return typeof value === 'string' ? value.length : JSON.stringify(value).length;
}

const isLong = (value: Json): boolean => sizeOf(value) > LONG_VALUE_CHARS;

/** Changes each field of a record, or of each record in a list. Never goes inside a field. */
function mapFields(records: Json, change: (value: Json, field: string) => Json): Json {
  const one = (record: Json): Json => (isJsonObject(record) ? mapValues(record, change) : record);
  return Array.isArray(records) ? records.map(one) : one(records);
}

function longValuesIn(value: Json | undefined, found = new Set<string>()): Set<string> {
  if (value === undefined || !isLong(value)) return found;
  found.add(JSON.stringify(value));
  if (typeof value === 'object' && value !== null) {
    for (const inner of Object.values(value)) longValuesIn(inner, found);
  }
  return found;
}

/** In a preview, sizes each long proposed value that the caller has just sent word for word. */
export function markArgumentEchoes(proposed: Json, args: JsonObject): Json {
  const sent = longValuesIn(args);
  return mapFields(proposed, (value) => {
    // Plain text goes into an HTML field as a paragraph.
    const typed = typeof value === 'string' ? value.replace(/^<p>(.*)<\/p>$/s, '$1') : value;
    const echo = [value, typed].find((one) => sent.has(JSON.stringify(one)));
    return echo ? marker(sizeOf(echo), 'chars', "unchanged from this call's arguments") : value;
  });
}

/** The long values that one call wrote, by field. */
export class WrittenValues {
  private readonly seen = new Set<string>();

  add(values: JsonObject): void {
    for (const entry of entriesOf(values)) {
      if (isLong(entry[1])) this.seen.add(JSON.stringify(entry));
    }
  }

  /** A value that the platform changed on its way in is news, and comes back whole. */
  markEchoes(answer: Json): Json {
    if (this.seen.size === 0) return answer;
    return mapFields(answer, (value, field) =>
      this.seen.has(JSON.stringify([field, value]))
        ? marker(sizeOf(value), 'chars', 'identical to the value this call wrote')
        : value,
    );
  }
}
