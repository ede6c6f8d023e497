import { stringify } from 'safe-stable-stringify';
import {
  entriesOf,
  idOf,
  isBlank,
  isJsonObject,
  objectOr,
  textAt,
  type Json,
  type JsonObject,
} from '../../base/json.js';
import { clip } from '../../base/text/quote.js';
import { FORMS } from '../../platform/entity-names.js';
import { ENVELOPE, targetOf } from '../../platform/field-kinds.js';
import type { Line, Piece } from '../../ports/presentation.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import type { ChangedRow } from '../call/changed-row.js';
import { isSameValue } from '../write/same-value.js';
import type { Labels } from './labels.js';
import { isByLanguage, type Member, type Values } from './values.js';
import { listDiff, wordDiff } from './word-diff.js';
import type { Words } from './words.js';

/** Two shorter texts are easier to compare whole. */
const LONG = 60;
const MOST_CHARS = 4000;

interface Item extends Pick<ChangedRow, 'before' | 'after'> {
  /** Whose fields the keys of `before` and `after` are. Without it they are plain labels. */
  entity?: string | undefined;
  /** Its texts are shown as they are, although they may open like HTML. */
  isVerbatim?: boolean;
}

interface Entry {
  label: string;
  field: FieldSchema | undefined;
  before: Json | undefined;
  after: Json | undefined;
}

const keysOf = (...objects: JsonObject[]): string[] => [...new Set(objects.flatMap(Object.keys))];

function isSame({ field, before = null, after = null }: Entry): boolean {
  // Such as {"add": […]}, which holds no record and yet is a change.
  const isInstruction = (one: Json): boolean => isJsonObject(one) && idOf(one) === undefined;
  return field && !(targetOf(field) && [after].flat().some(isInstruction))
    ? isSameValue(field, before, after)
    : stringify(before) === stringify(after);
}

/** Adds the id to each title that two different records of a line share. */
function toldApart(sides: Member[][]): string[][] {
  const all = sides.flat();
  const isShared = ({ text, id }: Member): boolean =>
    id !== undefined && all.some((other) => other.text === text && other.id !== id);
  return sides.map((side) =>
    side.map((one) => (isShared(one) ? `${one.text} (#${one.id ?? ''})` : one.text)),
  );
}

const isTree = (value: Json | undefined): boolean =>
  isJsonObject(value) && !isByLanguage(value) && !isBlank(value);

/** A JSON object changes key by key, so each key that differs gets a line. */
function opened(entry: Entry, nameOf: (key: string) => string): Entry[] {
  const { label, field, before, after } = entry;
  const [old, next] = [objectOr(before), objectOr(after)];
  const inner = (key: string): Pick<Entry, 'label' | 'field'> => ({
    label: `${label} › ${nameOf(key)}`,
    field: field?.type === 'json' ? field : undefined,
  });
  if ((field && targetOf(field)) || !isTree(after)) return [entry];
  // Of a new object only the top is opened: the rest would be a line for each leaf.
  if (before === undefined && idOf(after) === undefined)
    return entriesOf(next).map(([key, value]) => ({ ...inner(key), before, after: value }));
  if (!isTree(before)) return [entry];
  const differing = keysOf(next, old)
    .map((key) => ({ ...inner(key), before: old[key] ?? null, after: next[key] ?? null }))
    .filter((one) => !isSame(one))
    .map((one) => (one.before === null && isTree(one.after) ? { ...one, before: undefined } : one));
  return differing.length === 0 ? [entry] : differing.flatMap((one) => opened(one, nameOf));
}

/** Turns the values of an item into lines. */
export class Lines {
  constructor(
    private readonly labels: Labels,
    private readonly values: Values,
    private readonly words: Words,
  ) {}

  async of({ entity, before = {}, after = {}, isVerbatim = false }: Item): Promise<Line[]> {
    const lines: Line[] = [];
    // Any other key within JSON is the user's own, and is shown as it is spelt.
    const nameOf = (key: string): string =>
      entity === FORMS && key.startsWith('form') ? this.labels.ofField(key, undefined) : key;
    for (const entry of await this.entries(entity, before, after))
      for (const one of opened(entry, nameOf)) lines.push(await this.line(one, isVerbatim));
    return lines;
  }

  private async entries(
    entity: string | undefined,
    before: JsonObject,
    after: JsonObject,
  ): Promise<Entry[]> {
    const entriesBy = (fields: FieldSchema[], old: JsonObject, next: JsonObject): Entry[] =>
      keysOf(next, old)
        .filter((name) => !isBlank(old[name]) || !isBlank(next[name]))
        .map((name) => {
          const field = fields.find((one) => one.name === name);
          const label = this.labels.ofField(name, field);
          return { label, field, before: old[name], after: next[name] };
        });
    const fields = await this.labels.fields(entity);
    if (entity === undefined || !isJsonObject(after[ENVELOPE] ?? before[ENVELOPE]))
      return entriesBy(fields, before, after);
    const [{ [ENVELOPE]: oldCustom, ...old }, { [ENVELOPE]: custom, ...next }] = [before, after];
    return [
      ...entriesBy(fields, old, next),
      ...entriesBy(await this.labels.customFields(entity), objectOr(oldCustom), objectOr(custom)),
    ];
  }

  private async sides({ field, before, after }: Entry, isVerbatim: boolean): Promise<Member[][]> {
    const members = async (value: Json = null): Promise<Member[]> =>
      isVerbatim && typeof value === 'string' && value !== ''
        ? [{ text: value }]
        : this.values.members(value, field);
    const old = await members(before);
    // Files that are yet to be uploaded come by name, and join those that are there.
    const { add: names, ...more } = objectOr(after);
    if (!field || !targetOf(field) || !Array.isArray(names) || !isBlank(more))
      return [old, await members(after)];
    return [old, [...old, ...names.map((name) => ({ text: textAt(name) ?? exactly(name) }))]];
  }

  private async line(entry: Entry, isVerbatim: boolean): Promise<Line> {
    const { label, field, before, after } = entry;
    const [old = [], next = []] = toldApart(await this.sides(entry, isVerbatim));
    const separator = [...old, ...next].some((text) => text.includes(', ') || text.length > 40)
      ? '\n'
      : ', ';
    const [now = '', then = ''] = [old, next].map((texts) =>
      texts.length === 0 ? this.words.empty : texts.join(separator),
    );
    if (before === undefined) return { label, now: null, after: this.fitted(then) };
    if (after === undefined || isSame(entry)) return { label, now: this.fitted(now), after: null };
    // What differs is lost in reading, such as markup or seconds, so the stored values are shown.
    if (now === then) return this.change(label, exactly(before), exactly(after));
    // Only related records are a set. In any other list, order and repeats count.
    const isList = field && targetOf(field) && old.length + next.length > 2;
    return this.change(label, now, then, isList ? listDiff(old, next, separator) : undefined);
  }

  private change(label: string, now: string, after: string, given?: Piece[]): Line {
    const isLong = Math.max(now.length, after.length) > LONG;
    const diff = given ?? (isLong ? wordDiff(now, after) : undefined);
    // Two rewritten texts are cut where they part, so that neither cut hides the difference.
    const from = diff || now.length + after.length <= MOST_CHARS ? 0 : partingOf(now, after);
    const side = (text: string): string => this.fitted(from > 0 ? `…${text.slice(from)}` : text);
    return {
      label,
      now: side(now),
      after: side(after),
      ...(diff && { diff: diff.map((piece) => ({ ...piece, text: this.fitted(piece.text) })) }),
    };
  }

  private fitted(text: string): string {
    const more = text.length - MOST_CHARS;
    return more <= 0 ? text : `${clip(text, MOST_CHARS)} (${this.words.moreCharacters(more)})`;
  }
}

const exactly = (value: Json): string => JSON.stringify(value);

function partingOf(old: string, next: string): number {
  let at = 0;
  while (at < old.length && old[at] === next[at]) at += 1;
  return Math.max(0, at - LONG);
}
