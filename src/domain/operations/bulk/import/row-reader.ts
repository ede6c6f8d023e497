import { assertJson, parseJsonText } from '../../../base/json-text.js';
import { idOf, idsIn, textAt, type Json } from '../../../base/json.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import type { SourceRow } from '../../../core/load/source.js';
import type { Slot } from '../../../core/read/slots.js';
import { textsOf } from '../../../core/read/titles.js';
import { writableValue } from '../../../core/write/same-value.js';
import { isEnum, isNumber, isTime, targetOf } from '../../../platform/field-kinds.js';
import type { FieldSchema } from '../../../ports/schema-api.js';
import { isBlankCell, isDash } from '../../tables/blank-cells.js';
import { CellValues, failedFormula, isSlashedDate, type Habits } from '../../tables/cell-values.js';
import type { Columns } from '../../tables/columns.js';
import type { Table } from '../../tables/open-table.js';
import type { TableRow } from '../../tables/table-body.js';
import { asShown } from '../../tables/typed-numbers.js';
import { nameKey, type FileLinks } from './file-links.js';
import { matchedField } from './matched-field.js';
import { REASON_COLUMN } from './rejects-file.js';
import { RelatedIds } from './related-ids.js';
import { cellProblem, dependsOnRecord, latestMeant, settleLater, valueOver } from './row-values.js';
import { isOpenStage, settledStage } from './task-stages.js';

export interface ReadOptions extends Habits {
  keys: Slot[];
  /** An empty cell clears its field, where it would otherwise leave it alone. */
  clearEmpty?: boolean | undefined;
  /** Read `updatedAt`, so that a row does not undo what was done to its record since. */
  keepsNewer: boolean;
}

/** The platform stores an address as plain text, so only its name tells such a field. */
const HOLDS_AN_ADDRESS = /url|link|site|href|посилан|сайт/i;

const takesAddress = ({ name, title }: FieldSchema): boolean =>
  HOLDS_AN_ADDRESS.test([name, ...Object.values(title)].join(' '));

/** A cell of delimited text holds text by language as JSON. */
function textsIn({ type }: FieldSchema, cell: Json | undefined): string[] {
  if (type !== 'multi-language' || typeof cell !== 'string' || !/^\s*\{/.test(cell))
    return textsOf(cell);
  try {
    const value = parseJsonText(cell, 'The value');
    assertJson(value, 'The value');
    return textsOf(value);
  } catch {
    // The row is refused for it when it is read.
    return [];
  }
}

/** What two columns for one field add up to. */
function joined(earlier: Json, value: Json): Json {
  if (typeof earlier === 'number' && typeof value === 'number') return asShown(earlier + value);
  const ids = new Set([...idsIn(earlier), ...idsIn(value)]);
  return earlier === null || ids.size === 0 ? value : [...ids].map((id) => ({ id }));
}

const takesText = (field: FieldSchema): boolean =>
  !isNumber(field) && !isTime(field) && targetOf(field) === undefined;

/** Turns a file's lines into values, a batch at a time. */
export class RowReader {
  private readonly droppedLinks: Map<string, number>;
  private readonly cells: CellValues;
  readonly links: FileLinks;
  /** By header, since two columns may name the records of one relation in different ways. */
  private readonly related = new Map<string, RelatedIds>();
  /** The fields by which cells name rows of their own file. */
  private readonly nameFields = new Set<string>();
  /** By header, the title field of the entity that the column points at. */
  private readonly labels = new Map<string, string | undefined>();
  /** The whole file, until its dates have been learnt. */
  private unlearnt: Table | undefined;
  private last: { keys: string[]; slots: (Slot | undefined)[] } | undefined;

  constructor(
    private readonly context: ReadContext,
    private readonly columns: Columns,
    private readonly options: ReadOptions,
    shared: { table: Table; links: FileLinks; droppedLinks: Map<string, number> },
  ) {
    ({ links: this.links, droppedLinks: this.droppedLinks } = shared);
    this.cells = new CellValues(context, options);
    // A file of rejects may hold just the one date that went against the rest of its column.
    if (!shared.table.headers.includes(REASON_COLUMN)) this.unlearnt = shared.table;
  }

  async read(lines: TableRow[]): Promise<SourceRow[]> {
    await this.loadRelations(lines);
    await this.learnDates(lines);
    for (const line of lines)
      this.slotsOf(line).forEach((slot, at) => {
        if (slot) this.cells.learn(slot.field, line.cells[at]);
      });
    const rows: SourceRow[] = [];
    for (const line of lines) rows.push(await this.readLine(line));
    return rows;
  }

  /** The names by which each line points into its own entity, and so perhaps at another line. */
  async linksIn(line: TableRow): Promise<string[]> {
    const names: string[] = [];
    for (const [at, slot] of this.slotsOf(line).entries()) {
      if (!slot || !this.pointsHome(slot)) continue;
      const related = await this.relatedFor(slot, line.keys[at] ?? '');
      this.nameFields.add((await related.nameField()) ?? '');
      names.push(...related.namesIn(this.relationCell(line, at)));
    }
    return names;
  }

  /** The names by which other lines may point at this one. */
  namesOf(line: TableRow): string[] {
    return this.slotsOf(line).flatMap((slot, at) => {
      if (!slot || !this.nameFields.has(slot.name)) return [];
      const cell = line.shown?.[at] ?? line.cells[at];
      return textsIn(slot.field, cell).map((text) => nameKey(slot.name, text));
    });
  }

  /** Only a file with dates such as 03/12/2026 pays for this further reading. */
  private async learnDates(lines: TableRow[]): Promise<void> {
    const table = this.unlearnt;
    const datesIn = (line: TableRow): [FieldSchema, Json | undefined][] =>
      this.slotsOf(line).flatMap((slot, at) =>
        slot && isTime(slot.field) && isSlashedDate(line.cells[at])
          ? [[slot.field, line.cells[at]]]
          : [],
      );
    if (!table || this.options.dateOrder || lines.every((line) => datesIn(line).length === 0))
      return;
    this.unlearnt = undefined;
    for await (const line of table.records())
      for (const [field, cell] of datesIn(line)) this.cells.learnDate(field, cell);
  }

  private pointsHome({ field }: Slot): boolean {
    return !isEnum(field) && targetOf(field) === this.columns.entity;
  }

  private async relatedFor(slot: Slot, header: string): Promise<RelatedIds> {
    const known = this.related.get(header);
    if (known) return known;
    const { context, columns } = this;
    const by = await matchedField(context, slot.field, header, columns.innerField(header));
    const links = this.pointsHome(slot) ? this.links : undefined;
    const related = new RelatedIds(context, slot.field, { by, links });
    this.related.set(header, related);
    this.labels.set(header, await related.nameField());
    return related;
  }

  private relationCell(line: TableRow, at: number): Json {
    const [header = '', cell = null] = [line.keys[at], line.cells[at]];
    if (!this.related.get(header) || isBlankCell(cell)) return cell;
    if (this.columns.innerField(header) !== undefined) return line.shown?.[at] ?? cell;
    const id = typeof cell === 'object' ? undefined : idOf(String(cell).replace(/^#/, ''));
    // An id in `category` with a title in `category.name` is an id that comes with a title.
    const titleAt = id && line.keys.indexOf(`${header}.${this.labels.get(header) ?? ''}`);
    const title = titleAt === undefined ? undefined : line.cells[titleAt];
    return title === undefined || isBlankCell(title) ? cell : { id, title };
  }

  private slotsOf({ keys }: TableRow): (Slot | undefined)[] {
    const isAsLast = this.last?.keys === keys || this.last?.keys.join('\n') === keys.join('\n');
    if (!this.last || !isAsLast)
      this.last = { keys, slots: this.columns.match(keys, this.options.keys) };
    return this.last.slots;
  }

  private async loadRelations(lines: TableRow[]): Promise<void> {
    const cells = new Map<RelatedIds, Set<Json>>();
    for (const line of lines) {
      for (const [at, slot] of this.slotsOf(line).entries()) {
        if (!slot || !targetOf(slot.field)) continue;
        const header = line.keys[at] ?? '';
        const related = this.related.get(header) ?? (await this.relatedFor(slot, header));
        cells.set(related, (cells.get(related) ?? new Set()).add(this.relationCell(line, at)));
      }
    }
    await Promise.all([...cells].map(([related, some]) => related.load([...some])));
  }

  private async readLine(line: TableRow): Promise<SourceRow> {
    const { number, cells, keys, doubt } = line;
    const row: SourceRow = { id: number, values: new Map() };
    if (doubt !== undefined) return { ...row, problem: { reason: doubt } };
    if (!cells.slice(keys.length).every(isBlankCell)) {
      const reason = `It has more cells than the ${keys.length} of the header. Put a value that holds the delimiter in quotes.`;
      return { ...row, problem: { reason } };
    }
    for (const [at, slot] of this.slotsOf(line).entries()) {
      try {
        if (slot) await this.readCell(row, slot, line, at);
        else if (this.options.keepsNewer) await this.readStamp(row, line, at);
      } catch (error) {
        return { ...row, problem: cellProblem(keys[at], slot, error) };
      }
    }
    return row;
  }

  private async readStamp(row: SourceRow, { keys, cells }: TableRow, at: number): Promise<void> {
    const [slot, cell = null] = [this.columns.stamps.get(keys[at] ?? ''), cells[at]];
    if (slot && !isBlankCell(cell))
      row.seenAt = latestMeant(await this.cells.read(slot.field, cell));
  }

  /** Text is what the sheet shows, such as `INV-0017` for 17. */
  private cellFor(
    field: FieldSchema,
    { cells, keys, shown, links }: TableRow,
    at: number,
  ): Json | undefined {
    const [link, header = ''] = [links?.[at], keys[at]];
    const isText = field.type === 'text' || field.type === 'multi-language';
    if (link !== undefined && isText && takesAddress(field)) return link;
    const repeatsText =
      link?.replace(/^(mailto:|tel:|https?:\/\/)|\/$/g, '') ===
      textAt(cells[at])?.replace(/^https?:\/\/|\/$/g, '');
    if (link !== undefined && !repeatsText)
      this.droppedLinks.set(header, (this.droppedLinks.get(header) ?? 0) + 1);
    return isText ? (shown?.[at] ?? cells[at]) : cells[at];
  }

  private async readCell(row: SourceRow, slot: Slot, line: TableRow, at: number): Promise<void> {
    const [header = '', cell = ''] = [line.keys[at], this.cellFor(slot.field, line, at)];
    if (line.failed?.includes(at)) throw failedFormula(cell);
    const earlier = row.values.get(slot) ?? null;
    if (isBlankCell(cell) || (isDash(cell) && !takesText(slot.field))) {
      if (earlier !== null) return;
      if (cell === null || this.options.clearEmpty)
        row.values.set(slot, writableValue(slot.field, null));
      else (row.blanks ??= []).push(slot);
      return;
    }
    const [isKey, related] = [this.options.keys.includes(slot), this.related.get(header)];
    try {
      const value = await (related?.read(this.relationCell(line, at)) ??
        this.cells.read(slot.field, cell));
      const signed =
        typeof value === 'number' && this.columns.isDebit(header) ? -Math.abs(value) || 0 : value;
      row.values.set(slot, joined(earlier, signed));
      if (!related && typeof cell === 'string' && dependsOnRecord(slot, cell, isKey))
        settleLater(row, slot, header, (record) => valueOver(record, slot, cell, value));
    } catch (error) {
      if (isKey || typeof cell !== 'string' || !isOpenStage(this.columns.entity, slot, error))
        throw error;
      settleLater(row, slot, header, (task) => settledStage(this.context, cell, row.values, task));
    }
  }
}
