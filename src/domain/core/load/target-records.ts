import { ENVELOPE } from '../../platform/field-kinds.js';
import type { Filter } from '../../platform/filters.js';
import type { Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';
import type { ReadContext } from '../call/call-context.js';
import { findRow, rowsById } from '../read/read-rows.js';
import { scanRows } from '../read/scan.js';
import { slotProjection, type Slot } from '../read/slots.js';
import { hasDeadValues } from '../read/values-table.js';

const STAMPS: Projection = { createdAt: true, updatedAt: true };

export const isDeleted = (record: Row): boolean => record.deletedAt != null;

/** The records of the entity that a load fills. Deleted ones count, since they keep their keys and unique values. */
export class TargetRecords {
  /** Those that come back with a record which the load restores, and so pass for live. */
  readonly revived = new Set<number>();
  private hasDeleted: Promise<boolean> | undefined;

  constructor(
    private readonly context: ReadContext,
    readonly entity: string,
  ) {}

  countLive(): Promise<number> {
    return this.context.records.count(this.entity, {});
  }

  async *scan(slots: Slot[], filters: Filter[] = []): AsyncGenerator<Row[]> {
    const { context, entity } = this;
    const hasDeleted = (this.hasDeleted ??= this.showsDeleted());
    const fields = { ...(await slotProjection(context, slots)), ...STAMPS };
    const query = { filters, fields, includeDeletedRelations: true };
    for await (const page of scanRows(context, entity, query))
      yield page.map((row) => this.asItWillBe(row));
    if (!(await hasDeleted)) return;
    for await (const page of scanRows(context, entity, { ...query, deletedScope: 'deleted' }))
      yield page.map((row) => this.asItWillBe(row));
  }

  async byIds(slots: Slot[], ids: number[], areDeleted = false): Promise<Map<number, Row>> {
    const defaults = { ...(await slotProjection(this.context, slots)), ...STAMPS };
    const deletedScope = areDeleted ? 'deleted' : 'active';
    const query = { defaults, deletedScope, includeDeletedRelations: true } as const;
    const records = await rowsById(this.context, this.entity, ids, query);
    return new Map([...records].map(([id, record]) => [id, this.asItWillBe(record)]));
  }

  private asItWillBe(record: Row): Row {
    if (this.revived.has(record.id)) return { ...record, deletedAt: null };
    return hasDeadValues(record) ? { ...record, [ENVELOPE]: null } : record;
  }

  /** The way to ask for deleted records is assumed. A tenant that does not know it is loaded without them. */
  private async showsDeleted(): Promise<boolean> {
    const query = { defaults: {}, deletedScope: 'deleted' } as const;
    return findRow(this.context, this.entity, query).then(Boolean, () => false);
  }
}
