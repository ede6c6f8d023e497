import { hasCode, SuppaError } from '../../base/errors.js';
import { idOf, type Json } from '../../base/json.js';
import { fold } from '../../base/text/names.js';
import { listSome, quote } from '../../base/text/quote.js';
import type { CallContext } from '../../core/operation/call-context.js';
import { relatedId } from '../../core/write/related-records.js';
import { isEnum, isToMany } from '../../platform/field-kinds.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import { isBlank } from './open-table.js';
import { titleIndexFor, type TitleIndex } from './title-index.js';

/** `Title (#5)`, which an export writes where the title alone would not do, and `#5`. */
const TITLE_AND_ID = /^(?:(.*) \(#(\d+)\)|#(\d+))$/s;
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

const byCommas = (text: string): string[] =>
  text
    .split(',')
    .map((part) => part.trim())
    .filter(Boolean);

/** Turns the cells of one relation or enum column into ids. */
export class RelatedIds {
  private readonly known = new Map<string, Promise<number[]>>();
  private index: Promise<TitleIndex | undefined> | undefined;

  constructor(
    private readonly context: CallContext,
    private readonly field: FieldSchema,
  ) {}

  /** Looks up all of these at once, so that `read` sends nothing. */
  async load(cells: Json[]): Promise<void> {
    if (isEnum(this.field)) return;
    const items = cells.flatMap((cell) => this.itemsIn(cell));
    const texts = [...new Set(items.filter((item) => typeof item === 'string'))];
    const titles = isToMany(this.field)
      ? texts.flatMap((text) => [text, ...byCommas(text)])
      : texts;
    const ids = [...items, ...titles].flatMap((item) => this.idIn(item) ?? []);
    await (await (this.index ??= titleIndexFor(this.context, this.field)))?.load(titles, ids);
  }

  async read(cell: Json): Promise<Json> {
    const ids = new Set<number>();
    for (const item of this.itemsIn(cell)) {
      const key = JSON.stringify(item);
      const found = this.known.get(key) ?? this.idsFor(item);
      this.known.set(key, found);
      for (const id of await found) ids.add(id);
    }
    const rows = [...ids].map((id) => ({ id }));
    return isToMany(this.field) ? rows : (rows[0] ?? null);
  }

  private itemsIn(cell: Json): Json[] {
    const items = !isToMany(this.field)
      ? [cell]
      : typeof cell === 'string'
        ? cell.split(SEPARATOR)
        : [cell].flat();
    // A spreadsheet makes a number of any digits, so a number is no surer an id than text is.
    return items
      .filter((item) => !isBlank(item))
      .map((item) =>
        typeof item === 'number' || typeof item === 'string' ? String(item).trim() : item,
      );
  }

  private idIn(item: Json): number | undefined {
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
      const parts = typeof item === 'string' && isToMany(this.field) ? byCommas(item) : [];
      if (parts.length < 2 || !hasCode(error, 'not_found')) throw error;
      return Promise.all(parts.map((part) => this.idFor(part)));
    }
  }

  private async idFor(item: Json): Promise<number> {
    const index = await this.index;
    const id = this.idIn(item);
    if (!index)
      return relatedId(this.context, this.field, isEnum(this.field) ? item : (id ?? item));
    const text = typeof item === 'string' ? item : '';
    const title = TITLE_AND_ID.exec(text)?.[1];
    // An id from another tenant would point at a stranger, so a title beside it must fit.
    const isReal = (titles: string[] | undefined): boolean =>
      titles !== undefined &&
      (title === undefined || titles.some((one) => fold(listable(one)) === fold(title)));
    const byId = id !== undefined && isReal(index.titlesOf(id)) ? [id] : [];
    const [found, ...others] = new Set(
      byId.length > 0 && text.includes('#') ? byId : [...byId, ...index.idsMeantBy(text)],
    );
    if (found === undefined)
      throw new SuppaError(
        'not_found',
        `${quote(item)} names no record of ${index.entity}.`,
        'Write its whole title, or its id.',
      );
    if (others.length === 0) return found;
    throw new SuppaError(
      'ambiguous',
      `${quote(item)} matches ${index.entity} ${listSome([found, ...others].map(String))}.`,
      `Write the id of the one that is meant, as in #${found}.`,
    );
  }
}
