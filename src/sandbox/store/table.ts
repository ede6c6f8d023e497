import { badRequest } from '../refusal.js';
import type { Entity, Field } from '../schema/model.js';
import { isToMany } from '../schema/model.js';

/** Stored form: a relation is an id or a list of ids, and a one-to-many is not stored at all. */
export type Values = Record<string, unknown>;

export interface Row extends Values {
  id: number;
}

export function emptyValue(field: Field): unknown {
  return field.defaultValue ?? (isToMany(field) ? [] : null);
}

export function idsIn(value: unknown): number[] {
  return (Array.isArray(value) ? value : [value]).filter((id) => typeof id === 'number');
}

/** The rows of one entity, deleted ones included, in id order. */
export class Table {
  private ordered: Row[] = [];
  private readonly byId = new Map<number, Row>();
  private readonly referrers = new Map<string, Map<unknown, Row[]>>();
  private readonly ranks = new Map<number, number>();
  private lastId: number;

  constructor(
    readonly entity: Entity,
    private readonly onChange: () => void,
  ) {
    this.lastId = (entity.firstId ?? 1) - 1;
  }

  get rows(): readonly Row[] {
    return this.ordered;
  }

  get nextId(): number {
    return this.lastId + 1;
  }

  get storedFields(): Field[] {
    return [...this.entity.fields.values()].filter(({ inverse }) => inverse === undefined);
  }

  field(name: string): Field {
    const field = this.entity.fields.get(name);
    if (!field) throw badRequest(`Field "${name}" not found`);
    return field;
  }

  get(id: unknown): Row | undefined {
    return typeof id === 'number' ? this.byId.get(id) : undefined;
  }

  getLive(id: unknown): Row | undefined {
    const row = this.get(id);
    return row?.deletedAt === null ? row : undefined;
  }

  /** The rows whose field points at an id, in custom order. */
  referringTo(fieldName: string, id: number): Row[] {
    const index = this.referrers.get(fieldName) ?? this.indexBy(fieldName);
    return index.get(id) ?? [];
  }

  /** A row that was never moved ranks by id, which puts new rows last. */
  rankOf(row: Row): number {
    return this.ranks.get(row.id) ?? row.id;
  }

  /** Deals the ranks that these rows hold out again, in the order given. */
  reorder(rows: Row[]): void {
    const ranks = rows.map((row) => this.rankOf(row)).sort((a, b) => a - b);
    rows.forEach((row, index) => this.ranks.set(row.id, ranks[index] ?? row.id));
    this.changed();
  }

  /** Leaves a gap, so that the next row gets this id. */
  skipTo(id: number): void {
    this.lastId = Math.max(this.lastId, id - 1);
  }

  /** Moves a column's values under another key. */
  renameColumn(from: string, to: string): void {
    for (const row of this.ordered) {
      row[to] = row[from];
      Reflect.deleteProperty(row, from);
    }
    this.changed();
  }

  /** The ids must ascend from `nextId`. */
  append(rows: Iterable<Row>): void {
    for (const row of rows) {
      this.ordered.push(row);
      this.byId.set(row.id, row);
      this.lastId = row.id;
    }
    this.changed();
  }

  patch(rows: readonly Row[], values: Values): void {
    for (const row of rows) Object.assign(row, values);
    this.changed();
  }

  erase(rows: readonly Row[]): void {
    for (const { id } of rows) this.byId.delete(id);
    this.ordered = [...this.byId.values()];
    this.changed();
  }

  /** A write replaces a stored value and never changes it in place, so the copy may share them. */
  copy(onChange: () => void): Table {
    const fields = new Map([...this.entity.fields].map(([name, field]) => [name, { ...field }]));
    const copy = new Table({ ...this.entity, fields }, onChange);
    copy.append(this.ordered.map((row) => ({ ...row })));
    copy.lastId = this.lastId;
    for (const [id, rank] of this.ranks) copy.ranks.set(id, rank);
    return copy;
  }

  private indexBy(fieldName: string): Map<unknown, Row[]> {
    const index = new Map<unknown, Row[]>();
    for (const row of this.ordered.toSorted((a, b) => this.rankOf(a) - this.rankOf(b))) {
      for (const id of idsIn(row[fieldName])) {
        const siblings = index.get(id);
        if (siblings) siblings.push(row);
        else index.set(id, [row]);
      }
    }
    this.referrers.set(fieldName, index);
    return index;
  }

  private changed(): void {
    this.referrers.clear();
    this.onChange();
  }
}
