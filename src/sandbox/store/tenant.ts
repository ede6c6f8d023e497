import { LRUCache } from 'lru-cache';
import { Refusal } from '../refusal.js';
import { commentEntityOf } from '../schema/comment-entity.js';
import { ENTITIES } from '../schema/core-entities.js';
import { integer, ownedRows, timestamp, titled } from '../schema/field-specs.js';
import type { Entity, EntitySpec, Field, FieldSpec } from '../schema/model.js';
import { emptyValue, Table } from './table.js';
import type { Row } from './table.js';

export const FIELDS_OF_EVERY_ENTITY: FieldSpec[] = [
  integer('id', { notNull: true, unique: true }),
  timestamp('createdAt', titled('Created at', 'Дата створення')),
  timestamp('updatedAt', titled('Updated at', 'Дата зміни')),
  timestamp('deletedAt'),
].map((spec) => ({ ...spec, initiator: 'system', generated: true }));

/** Who is asking, and of which tenant. */
export interface Session {
  tenant: Tenant;
  /** Null for an integrator key. */
  userId: number | null;
  language: string;
}

/** Everything a tenant holds: schemas, rows and file contents. */
export class Tenant {
  /** By the id of the Files row. */
  readonly fileContents = new Map<number, Uint8Array>();
  /** Sorted matches by query, so that paging sorts once. Any write empties it. */
  readonly sortedMatches = new LRUCache<string, Row[]>({ max: 16 });
  private readonly tables = new Map<string, Table>();
  private nextFieldId = 31_207;

  constructor(readonly now: () => Date) {
    this.addEntity(ENTITIES);
  }

  get entities(): Entity[] {
    return [...this.tables.values()].map(({ entity }) => entity);
  }

  timestamp(): string {
    return this.now().toISOString();
  }

  has(name: string): boolean {
    return this.tables.has(name);
  }

  table(name: string): Table {
    const table = this.tables.get(name);
    if (!table) throw new Refusal(404, `Entity "${name}" not found`);
    return table;
  }

  addEntity(spec: EntitySpec): Table {
    const id = this.tables.get(ENTITIES.name)?.nextId ?? ENTITIES.firstId ?? 1;
    const entity: Entity = { initiator: 'system', ...spec, id, fields: new Map() };
    const table = new Table(entity, () => this.forgetMatches());
    this.tables.set(spec.name, table);
    for (const field of [...FIELDS_OF_EVERY_ENTITY, ...spec.fields]) this.addField(table, field);
    this.register(entity);
    if (spec.options?.comments) this.addComments(table);
    return table;
  }

  addField(table: Table, spec: FieldSpec): Field {
    const field: Field = { initiator: table.entity.initiator, ...spec, id: this.nextFieldId++ };
    table.entity.fields.set(field.name, field);
    if (field.type !== 'one-to-many') table.patch(table.rows, { [field.name]: emptyValue(field) });
    return field;
  }

  private addComments(owner: Table): void {
    const { name } = this.addEntity(commentEntityOf(owner.entity.name)).entity;
    this.addField(owner, { ...ownedRows('comments', name, 'owner'), initiator: 'system' });
  }

  private register({ id, name, title }: Entity): void {
    const createdAt = this.timestamp();
    const row = { id, createdAt, updatedAt: createdAt, deletedAt: null, name, title };
    this.table(ENTITIES.name).append([row]);
  }

  private forgetMatches(): void {
    if (this.sortedMatches.size > 0) this.sortedMatches.clear();
  }
}
