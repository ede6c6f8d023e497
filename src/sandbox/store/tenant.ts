import QuickLRU from 'quick-lru';
import type { Dialect } from '../dialects.js';
import { Refusal } from '../refusal.js';
import { commentEntityOf } from '../schema/comment-entity.js';
import { ENTITIES } from '../schema/core-entities.js';
import { integer, ownedRows, timestamp, titled, toOne } from '../schema/field-specs.js';
import type { Entity, EntitySpec, Field, FieldSpec } from '../schema/model.js';
import type { Row } from './table.js';
import { emptyValue, Table } from './table.js';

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
  readonly sortedMatches = new QuickLRU<string, Row[]>({ maxSize: 16 });
  /** Removed custom fields, by table and name. Their values stay in the rows under another key. */
  readonly parkedFields = new Map<string, { field: Field; column: string }>();
  private readonly tables = new Map<string, Table>();
  private nextFieldId = 31_207;

  constructor(
    readonly now: () => Date,
    private readonly dialects: ReadonlySet<Dialect> = new Set(),
  ) {
    this.addEntity(ENTITIES);
  }

  speaks(dialect: Dialect): boolean {
    return this.dialects.has(dialect);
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
    this.addFeatureTables(table);
    return table;
  }

  /** Makes the tables that the entity's options call for, if they are not there yet. */
  addFeatureTables(table: Table): void {
    const { options, fields } = table.entity;
    if (options?.comments && !fields.has('comments')) this.addComments(table);
    if (options?.customFields && !fields.has('customFields')) this.addValuesTable(table);
  }

  addField(table: Table, spec: FieldSpec): Field {
    const field: Field = { initiator: table.entity.initiator, ...spec, id: this.nextFieldId++ };
    table.entity.fields.set(field.name, field);
    if (field.inverse === undefined) table.patch(table.rows, { [field.name]: emptyValue(field) });
    if (field.type === 'serial')
      for (const row of table.rows) table.patch([row], { [field.name]: row.id });
    return field;
  }

  copy(): Tenant {
    const copy = new Tenant(this.now, this.dialects);
    for (const [name, table] of this.tables)
      copy.tables.set(
        name,
        table.copy(() => copy.forgetMatches()),
      );
    for (const [id, content] of this.fileContents) copy.fileContents.set(id, content);
    for (const [key, parked] of this.parkedFields)
      copy.parkedFields.set(key, structuredClone(parked));
    copy.nextFieldId = this.nextFieldId;
    return copy;
  }

  private addValuesTable(owner: Table): void {
    const valuesOf = owner.entity.name;
    const name = `${valuesOf}CustomFields`;
    this.addEntity({ name, title: null, valuesOf, fields: [toOne('owner', valuesOf)] });
    this.addField(owner, toOne('customFields', name, { initiator: 'system', isEnvelope: true }));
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
