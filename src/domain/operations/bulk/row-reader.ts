import { textAt, type Json } from '../../base/json.js';
import type { CallContext } from '../../core/operation/call-context.js';
import { writableValue } from '../../core/write/same-value.js';
import type { Slot } from '../../core/write/slots.js';
import { isHtmlText, targetOf } from '../../platform/field-kinds.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import { CellValues, type Habits } from './cell-values.js';
import type { Columns } from './columns.js';
import { isBlank, type TableRow } from './open-table.js';
import { cellRefusal, type Refusal } from './refusals.js';
import { RelatedIds } from './related-ids.js';
import { isOpenStage, type OpenStage } from './task-stages.js';

/** One row of a file, with its values as the tenant stores them. */
export interface FileRow {
  number: number;
  values: Map<Slot, Json>;
  /** As they stood in the file: HTML before it was cleaned, and a key before it was trimmed. */
  typed?: Map<Slot, Json>;
  openStage?: OpenStage;
}

export interface ReadOptions extends Habits {
  keys: Slot[];
  /** An empty cell clears its field, where it would otherwise leave it alone. */
  clearEmpty?: boolean | undefined;
}

/** The platform stores an address as plain text, so only its name tells such a field. */
const HOLDS_AN_ADDRESS = /url|link|site|href|посилан|сайт/i;

const takesAddress = ({ name, title }: FieldSchema): boolean =>
  HOLDS_AN_ADDRESS.test([name, ...Object.values(title)].join(' '));

/** Turns a file's lines into values, a batch at a time. */
export class RowReader {
  /** By header, the cells whose link is not imported. */
  readonly droppedLinks = new Map<string, number>();
  private readonly cells: CellValues;
  private readonly related = new Map<Slot, RelatedIds>();
  private last: { keys: string[]; slots: (Slot | undefined)[] } | undefined;

  constructor(
    private readonly context: CallContext,
    private readonly columns: Columns,
    private readonly options: ReadOptions,
  ) {
    this.cells = new CellValues(context, options);
  }

  async read(lines: TableRow[]): Promise<(FileRow | Refusal)[]> {
    await this.loadRelations(lines);
    for (const line of lines)
      this.slotsOf(line).forEach((slot, at) => {
        if (slot) this.cells.learn(slot.field, line.cells[at]);
      });
    const rows: (FileRow | Refusal)[] = [];
    for (const line of lines) rows.push(await this.readLine(line));
    return rows;
  }

  private slotsOf({ keys }: TableRow): (Slot | undefined)[] {
    const isAsLast = this.last?.keys === keys || this.last?.keys.join('\n') === keys.join('\n');
    if (!this.last || !isAsLast)
      this.last = { keys, slots: this.columns.match(keys, this.options.keys) };
    return this.last.slots;
  }

  private async loadRelations(lines: TableRow[]): Promise<void> {
    const cells = new Map<Slot, Set<Json>>();
    for (const line of lines) {
      this.slotsOf(line).forEach((slot, at) => {
        if (slot && targetOf(slot.field))
          cells.set(slot, (cells.get(slot) ?? new Set()).add(line.cells[at] ?? null));
      });
    }
    const loading = [...cells].map(([slot, some]) => {
      const related = this.related.get(slot) ?? new RelatedIds(this.context, slot.field);
      this.related.set(slot, related);
      return related.load([...some]);
    });
    await Promise.all(loading);
  }

  private async readLine(line: TableRow): Promise<FileRow | Refusal> {
    const { number, cells, keys, doubt } = line;
    if (doubt !== undefined) return { row: number, reason: doubt };
    if (!cells.slice(keys.length).every(isBlank)) {
      return {
        row: number,
        reason: `It has more cells than the ${keys.length} of the header. Put a value that holds the delimiter in quotes.`,
      };
    }
    const row: FileRow = { number, values: new Map() };
    for (const [at, slot] of this.slotsOf(line).entries()) {
      try {
        if (slot) await this.readCell(row, slot, this.cellFor(slot.field, line, at));
      } catch (error) {
        return cellRefusal(number, keys[at], slot, error);
      }
    }
    return row;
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

  private async readCell(row: FileRow, slot: Slot, cell: Json | undefined = ''): Promise<void> {
    if (isBlank(cell)) {
      if (cell === null || this.options.clearEmpty)
        row.values.set(slot, writableValue(slot.field, null));
      return;
    }

    const isKey = this.options.keys.includes(slot);
    // A space after a key cannot be seen in a sheet, and would make a second record.
    const meant = isKey && typeof cell === 'string' ? cell.trim() : cell;
    if (isHtmlText(slot.field) || meant !== cell) (row.typed ??= new Map()).set(slot, cell);
    try {
      row.values.set(
        slot,
        await (this.related.get(slot)?.read(meant) ?? this.cells.read(slot.field, meant)),
      );
    } catch (error) {
      if (isKey || typeof cell !== 'string' || !isOpenStage(this.columns.entity, slot, error))
        throw error;
      row.openStage = { slot, name: cell };
    }
  }
}
