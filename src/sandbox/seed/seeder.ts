import { DateTime } from 'luxon';
import type { Row, Values } from '../store/table.js';
import type { Session, Tenant } from '../store/tenant.js';
import { insertRows } from '../write/save.js';
import { storeFiles } from '../write/store-file.js';

export const CALLER_ID = 1;
const HOUR = 3_600_000;

/** Time zones are slow, and would be most of the time that a reset takes. */
const knownTimes = new Map<string, string>();

export interface Reference {
  id: number;
}

/** Writes the seed through the same checks as a request, and finds rows again by their names. */
export class Seeder {
  private readonly today: DateTime;

  constructor(readonly tenant: Tenant) {
    this.today = DateTime.fromJSDate(tenant.now(), { zone: 'Europe/Kyiv' }).startOf('day');
  }

  /** A time of day at the company's office, some days from today. */
  day(days: number, hour = 18, minute = 0, second = 0): string {
    const key = [this.today.toMillis(), days, hour, minute, second].join();
    const time =
      knownTimes.get(key) ??
      this.today.plus({ days }).set({ hour, minute, second }).toJSDate().toISOString();
    knownTimes.set(key, time);
    return time;
  }

  add(entity: string, written: Values, { by = CALLER_ID, daysAgo = 90 } = {}): Reference {
    const table = this.tenant.table(entity);
    const id = table.nextId;
    const createdAt = new Date(this.today.toMillis() + (9 - 24 * daysAgo) * HOUR).toISOString();
    table.patch(insertRows(this.session(by), table, [written]), {
      createdAt,
      updatedAt: createdAt,
    });
    return { id };
  }

  /** Sets stored values that no request may, such as `deletedAt`. */
  force(entity: string, { id }: Reference, values: Values): void {
    const table = this.tenant.table(entity);
    table.patch(
      table.rows.filter((row) => row.id === id),
      values,
    );
  }

  addEnum(entity: string, group: string, titles: Record<string, [string, string]>): void {
    for (const [value, [en, uk]] of Object.entries(titles)) {
      this.add('Enums', {
        name: group,
        value,
        title: { en, uk },
        entity: this.named('Entities', entity),
      });
    }
  }

  addFile(fileName: string, mimeType: string, text: string): void {
    storeFiles(this.session(CALLER_ID), [{ fileName, mimeType, content: Buffer.from(text) }]);
  }

  find(entity: string, values: Values): Row {
    const wanted = Object.entries(values);
    const row = this.tenant
      .table(entity)
      .rows.find((candidate) => wanted.every(([name, value]) => candidate[name] === value));
    if (!row) throw new Error(`The seed has no ${entity} row with ${JSON.stringify(values)}`);
    return row;
  }

  named(entity: string, title: string): Reference {
    const { titleField = 'title' } = this.tenant.table(entity).entity;
    return { id: this.find(entity, { [titleField]: title }).id };
  }

  enumValue(group: string, value: string): Reference {
    return { id: this.find('Enums', { name: group, value }).id };
  }

  private session(userId: number): Session {
    return { tenant: this.tenant, userId, language: 'en' };
  }
}
