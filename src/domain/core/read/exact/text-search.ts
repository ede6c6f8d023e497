import type { JsonObject } from '../../../base/json.js';
import { APOSTROPHES, holdsEveryWord } from '../../../base/text/names.js';
import { allOf, anyOf, NO_ROW, where, type Filter } from '../../../platform/filters.js';
import type { RecordReader, Selection } from '../../../ports/records-api.js';
import type { EntitySchema, FieldSchema } from '../../../ports/schema-api.js';
import { textsOf, titleFieldOf } from '../titles.js';
import { idsFound, MOST_IDS } from './id-sets.js';

/** Each of its letters costs two conditions. */
const LONGEST_RECASED = 16;

/** Text that `like` matches as it stands, but for any kind of apostrophe. */
export function likeLiteral(text: string): string {
  return text.replace(/[\\%_]/g, '\\$&').replace(APOSTROPHES, '_');
}

const withCapital = (text: string, at: number): string =>
  text.slice(0, at) + text.charAt(at).toUpperCase() + text.slice(at + 1);

/**
 * Whether `like` ignores case is unknown, so the usual spellings are all sent. A name may also have a
 * capital within, as in "McDonald" and "iPhone".
 */
export function holdsWord(field: string, word: string, isName = false): Filter {
  const lower = word.toLowerCase();
  const usual = [lower, withCapital(lower, 0)];
  const places = isName && lower.length <= LONGEST_RECASED ? lower.length : 0;
  const inner = Array.from({ length: places }, (_, at) => usual.map((one) => withCapital(one, at)));
  const spellings = [...new Set([word, ...usual, word.toUpperCase(), ...inner.flat()])];
  return anyOf(...spellings.map((spelling) => where(field, 'like', `%${likeLiteral(spelling)}%`)));
}

const textFieldsOf = ({ fields }: EntitySchema): FieldSchema[] =>
  fields.filter(
    ({ type, isEncrypted, isList }) =>
      ['text', 'multi-language'].includes(type) && !isEncrypted && !isList,
  );

const isSearchable = ({ definition }: FieldSchema): boolean =>
  definition.options?.searchable === true;

/** The platform's full-text search covers only the searchable fields, and none is so by default. */
export function isFullyIndexed(schema: EntitySchema): boolean {
  const fields = textFieldsOf(schema);
  return fields.length > 0 && fields.every(isSearchable);
}

const wordsIn = (text: string): string[] => text.split(/\s+/).filter(Boolean);

const oneOf = (ids: number[]): Filter => (ids.length === 0 ? NO_ROW : where('id', 'in', ids));

/** The rows that hold every word in some text field, and those that the tenant's own search adds. */
export async function likeSearch(
  records: RecordReader,
  schema: EntitySchema,
  { text = '', deletedScope }: Selection,
  languages: string[],
): Promise<Filter> {
  const [fields, title] = [textFieldsOf(schema), titleFieldOf(schema)];
  if (fields.length === 0) return NO_ROW;
  const holds = (word: string): Filter[] =>
    fields.flatMap(({ name, type }) =>
      type === 'text'
        ? holdsWord(name, word, name === title)
        : languages.map((language) => holdsWord(`${name}.${language}`, word)),
    );
  const liked = allOf(...wordsIn(text).map((word) => anyOf(...holds(word))));
  if (!fields.some(isSearchable)) return liked;
  const query = {
    text,
    deletedScope,
    fields: {},
    order: [{ field: 'id', order: 'desc' as const }],
  };
  const indexed = await records.search(schema.name, query, { limit: MOST_IDS.related, offset: 0 });
  return indexed.length === 0 ? liked : anyOf(liked, oneOf(indexed.map(({ id }) => id)));
}

/** For a tenant that refuses `like` on some field: the texts are read, and compared here. */
export async function readingSearch(
  records: RecordReader,
  schema: EntitySchema,
  { text = '', deletedScope }: Selection,
): Promise<Filter> {
  const names = textFieldsOf(schema).map(({ name }) => name);
  const fields = Object.fromEntries(names.map((name) => [name, true as const]));
  const holds = (row: JsonObject): boolean =>
    holdsEveryWord(names.flatMap((name) => textsOf(row[name])).join('\n'), text);
  return oneOf(await idsFound(records, schema.name, { fields, deletedScope }, holds));
}
