import { hasCode, SuppaError } from '../../../base/errors.js';
import { listInText } from '../../../base/json-text.js';
import { idOf, type Json } from '../../../base/json.js';
import { listSome, quote } from '../../../base/text/quote.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { rowBehind } from '../../../core/load/drafts.js';
import { shareATitle, titlesGiven } from '../../../core/read/given-titles.js';
import { relatedId } from '../../../core/read/related-records.js';
import { labelField, textsOf } from '../../../core/read/titles.js';
import { isEnum, isToMany, isWholeNumber } from '../../../platform/field-kinds.js';
import type { FieldSchema } from '../../../ports/schema-api.js';
import { isBlankCell } from '../../tables/blank-cells.js';
import { titleIndexFor, type TitleIndex } from '../title-index.js';
import { nameKey, type FileLinks } from './file-links.js';

/** `Title (#5)`, which an export writes where the title alone would not do, and `#5`. */
const TITLE_AND_ID = /^(?:(.*) \(#(\d+)\)|#(\d+))$/s;
const LONGEST_LIST = 10_000;
const SEPARATOR = /[;\r\n]/;

const listable = (title: string): string => title.split(SEPARATOR).join(',').trim();

/** How a cell names a record, so that `RelatedIds` finds the same one again. */
export function referenceTo(
  id: number,
  title: string | undefined,
  index: TitleIndex | undefined,
): string {
  if (title === undefined || title.trim() === '') return `#${id}`;
  const isClear =
    title === listable(title) &&
    !/^#?\d+$/.test(title) &&
    String(index?.idsOf(title) ?? id) === String(id);
  return isClear ? title : `${listable(title)} (#${id})`;
}

/** What Notion and Trello write after a name: its page's address, or its colour. */
const SUFFIX =
  / \((?:https?:\/\/[^\s()]+|(?:green|yellow|orange|red|purple|blue|sky|lime|pink|black)(?:_dark|_light)?)\)$/;

/** An item in quotes may hold commas. */
const byCommas = (text: string): string[] =>
  Array.from(text.matchAll(/\s*"((?:[^"]|"")*)"\s*(?=,|$)|[^,]+/g), ([item, quoted]) =>
    (quoted?.replaceAll('""', '"') ?? item).trim(),
  ).filter(Boolean);

/** The items of a list that a cell spells as JSON, or as Python prints one. */
function listIn(cell: string): Json[] | undefined {
  if (!/^\s*\[.*\]\s*$/s.test(cell)) return undefined;
  try {
    return [
      listInText(cell.includes('"') ? cell : cell.replaceAll("'", '"'), 'The list') ?? cell,
    ].flat();
  } catch {
    return undefined;
  }
}

export interface Matching {
  /** The field of the related entity that the cells hold, where that is not its title. */
  by?: FieldSchema | undefined;
  /** Given where the relation points into the entity that the file fills. */
  links?: FileLinks | undefined;
}

/** Turns the cells of one relation or enum column into ids. */
export class RelatedIds {
  private readonly known = new Map<string, Promise<number[]>>();
  private index: Promise<TitleIndex | undefined> | undefined;
  private label: string | undefined;

  constructor(
    private readonly context: ReadContext,
    private readonly field: FieldSchema,
    private readonly matching: Matching = {},
  ) {}

  /** The field of the related entity that a cell's text is looked for in. */
  async nameField(): Promise<string | undefined> {
    return (this.label ??=
      this.matching.by?.name ?? (await labelField(this.field, this.context.schemas)));
  }

  /** The keys under which a cell may name rows of its own file. `nameField` must have been awaited. */
  namesIn(cell: Json): string[] {
    return this.itemsIn(cell)
      .flatMap((item) => this.readingsOf(item))
      .flatMap((item) => this.namesOf(item));
  }

  /** Looks up all of these at once, so that `read` sends nothing. */
  async load(cells: Json[]): Promise<void> {
    if (isEnum(this.field)) return;
    await this.nameField();
    const { by } = this.matching;
    const items = cells
      .flatMap((cell) => this.itemsIn(cell))
      .flatMap((item) => this.readingsOf(item));
    const titles = [...new Set(items.flatMap((item) => this.titlesIn(item)))].filter(
      // The tenant refuses to compare a number with a word.
      (title) => !by || !isWholeNumber(by) || /^-?\d+$/.test(title),
    );
    const ids = items.flatMap((item) => this.idIn(item) ?? []);
    this.index ??= titleIndexFor(this.context, this.field, by?.name);
    await (await this.index)?.load(titles, ids);
  }

  async read(cell: Json): Promise<Json> {
    const ids = new Set<number>();
    for (const item of this.itemsIn(cell)) {
      const key = JSON.stringify(item);
      const found = this.known.get(key) ?? this.idsFor(item);
      // What a row of the file stands for is learnt as the file is checked.
      if (!this.matching.links) this.known.set(key, found);
      for (const id of await found) ids.add(id);
    }
    const rows = [...ids].map((id) => ({ id }));
    return isToMany(this.field) ? rows : (rows[0] ?? null);
  }

  private itemsIn(cell: Json): Json[] {
    const items = !isToMany(this.field)
      ? [cell]
      : typeof cell === 'string'
        ? (listIn(cell) ?? cell.split(SEPARATOR))
        : [cell].flat();
    // A spreadsheet makes a number of any digits, so a number is no surer an id than text is.
    return items
      .filter((item) => !isBlankCell(item))
      .map((item) =>
        typeof item === 'number' || typeof item === 'string' ? String(item).trim() : item,
      );
  }

  /** How an item is read if it names nothing as it stands: as a list, or without an exporter's suffix. */
  private partsOf(item: Json): string[] {
    if (typeof item !== 'string' || item.length > LONGEST_LIST) return [];
    const parts = isToMany(this.field) ? byCommas(item) : [item];
    const plainer = parts.length === 1 && parts[0] === item ? [item.replace(SUFFIX, '')] : parts;
    return plainer[0] === item ? [] : plainer;
  }

  /** The item, and every text that it may be read as. */
  private readingsOf(item: Json): Json[] {
    return [item, ...this.partsOf(item).flatMap((part) => this.readingsOf(part))];
  }

  /** The title that comes with an id, in each of its languages. */
  private titlesBeside(item: Json): string[] {
    if (typeof item !== 'string') return titlesGiven(item, this.label);
    return this.matching.by ? [] : textsOf(TITLE_AND_ID.exec(item)?.[1]);
  }

  private titlesIn(item: Json): string[] {
    return [...(typeof item === 'string' ? [item] : []), ...this.titlesBeside(item)];
  }

  private namesOf(item: Json): string[] {
    return this.titlesIn(item).map((title) => nameKey(this.label ?? '', title));
  }

  private idIn(item: Json): number | undefined {
    if (this.matching.by) return undefined;
    const [, , titled, alone] = (typeof item === 'string' ? TITLE_AND_ID.exec(item) : null) ?? [];
    // Digits that start with a zero are a code, and no id.
    const isCode = typeof item === 'string' && item.startsWith('0');
    return idOf(titled ?? alone ?? (isCode ? null : item));
  }

  /** A list may be separated by commas, which a title may hold too. */
  private async idsFor(item: Json): Promise<number[]> {
    try {
      return [await this.idFor(item)];
    } catch (error) {
      const parts = this.partsOf(item);
      if (parts.length === 0 || !hasCode(error, 'not_found')) throw error;
      return (await Promise.all(parts.map((part) => this.idsFor(part)))).flat();
    }
  }

  private async idFor(item: Json): Promise<number> {
    if (isEnum(this.field)) return relatedId(this.context, this.field, item);
    const [index, id, beside] = [await this.index, this.idIn(item), this.titlesBeside(item)];
    if (!index)
      return relatedId(
        this.context,
        this.field,
        id === undefined ? item : { id, title: beside[0] },
      );
    // An id from another tenant would point at a stranger, so a title beside it must fit.
    const stored = id === undefined ? undefined : index.titlesOf(id);
    const fits =
      stored && (beside.length === 0 || shareATitle(stored.map(listable), beside.map(listable)));
    const byId = id !== undefined && fits ? [id] : [];
    if (id !== undefined && fits && (typeof item !== 'string' || item.includes('#'))) return id;
    const { by, links } = this.matching;
    const rows = links?.rowsNamed(this.namesOf(item)) ?? [];
    // A loose reading is for a title that a person typed, and that nothing has as it stands.
    const isExact = by !== undefined || beside.length > 0 || rows.length > 0;
    const byTitle = this.titlesIn(item).flatMap((title) =>
      isExact ? index.idsOf(title) : index.idsMeantBy(title),
    );
    const found = new Set([...byId, ...byTitle, ...(links?.idsOf(rows, item) ?? [])]);
    return this.onlyOne([...found], item, index.entity, rows[0]);
  }

  private onlyOne(ids: number[], item: Json, entity: string, row: number | undefined): number {
    const [found, ...others] = ids;
    const by = this.matching.by?.name;
    if (found === undefined && row !== undefined)
      throw new SuppaError(
        'conflict',
        `${quote(item)} names row ${row}, and new rows that point at each other in a loop cannot be created.`,
        'Import them without this column first, and then again with it and key_fields.',
      );
    if (found === undefined)
      throw new SuppaError(
        'not_found',
        `${quote(item)} names no record of ${entity}.`,
        by === undefined
          ? `Write its whole title or its id, or add it with create_record on ${entity}.`
          : `Write its ${by} as it is stored.`,
      );
    if (others.length === 0) return found;
    const named = ids.map((id) =>
      rowBehind(id) ? `row ${rowBehind(id) ?? 0} of the file` : String(id),
    );
    throw new SuppaError(
      'ambiguous',
      `${quote(item)} matches ${entity} ${listSome(named)}.`,
      by === undefined && rowBehind(found) === undefined
        ? `Write the id of the one that is meant, as in #${found}.`
        : `Match by a field that tells them apart, with a column such as ${this.field.name}.code.`,
    );
  }
}
