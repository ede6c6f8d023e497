import { unlessRefused } from '../../base/errors.js';
import {
  entriesOf,
  isBlank,
  objectOr,
  valueAt,
  type Json,
  type JsonObject,
} from '../../base/json.js';
import { forPerson, type Remark } from '../../base/notices.js';
import { ENVELOPE } from '../../platform/field-kinds.js';
import { projectionOfPath } from '../../platform/projection.js';
import { oncePerCall, type ReadContext } from '../call/call-context.js';
import type { ChangedRow } from '../call/changed-row.js';
import { rowOf, slotsOf, valueIn, type Slot } from '../read/slots.js';
import { asStored, decimalPlacesOf, losesDigits } from '../write/same-value.js';

const SECRET = '(encrypted)';

/** The slots that any of these values fill. A field that the change has yet to add has none. */
export async function slotsIn(
  context: ReadContext,
  entity: string,
  all: (JsonObject | undefined)[],
): Promise<Slot[]> {
  const names = new Set<string>();
  for (const values of all) {
    for (const name of Object.keys(values ?? {})) if (name !== ENVELOPE) names.add(name);
    for (const name of Object.keys(objectOr(values?.[ENVELOPE]))) names.add(`${ENVELOPE}.${name}`);
  }
  const slots = await Promise.all([...names].map((name) => slotNamed(context, entity, name)));
  return slots.flat();
}

const slotNamed = oncePerCall(
  async (context, entity: string, name: string): Promise<Slot[]> =>
    (await unlessRefused(slotsOf(context, entity, projectionOfPath(name)))) ?? [],
);

/** The values, with those of the slots replaced. */
export function mapSlots(
  values: JsonObject | undefined,
  slots: Slot[],
  map: (value: Json, slot: Slot) => Json,
): JsonObject | undefined {
  if (!values) return undefined;
  const given = slots.filter(({ path }) => valueAt(values, ...path) !== undefined);
  const { [ENVELOPE]: custom, ...own } = rowOf(given, (slot) => map(valueIn(values, slot), slot));
  const envelope = custom && { [ENVELOPE]: { ...objectOr(values[ENVELOPE]), ...objectOr(custom) } };
  return { ...values, ...own, ...objectOr(envelope) };
}

/** What the values of a change call for: a warning, or care in keeping them. */
export class ValueChecks {
  /** Whether it replaces any value that is not empty. */
  overwrites = false;
  /** The encrypted fields in which it does so. */
  readonly overwrittenSecrets = new Set<string>();
  /** The encrypted fields whose values it holds, by entity. */
  readonly secrets = new Map<string, Set<Slot>>();
  private readonly rounded = new Map<Slot, { count: number; first: number }>();

  async check(context: ReadContext, entity: string, rows: ChangedRow[]): Promise<void> {
    const updates = rows.filter(({ action }) => action === 'update');
    this.overwrites ||= updates.some(({ before = {}, after = {} }) =>
      // An upload only adds to its field, and a plugin may not say what it replaces.
      entriesOf(after).some(
        ([name, value]) => !valueAt(value, 'add') && (!(name in before) || !isBlank(before[name])),
      ),
    );
    const records = rows.filter(({ isSchema }) => !isSchema);
    const sides = records.flatMap(({ before, after }) => [before, after]);
    for (const slot of await slotsIn(context, entity, sides)) {
      if (slot.field.isEncrypted) {
        this.secrets.set(entity, (this.secrets.get(entity) ?? new Set<Slot>()).add(slot));
        if (updates.length > 0) this.overwrittenSecrets.add(slot.name);
      } else if (slot.field.type === 'numeric') this.countRounded(slot, records);
    }
  }

  private countRounded(slot: Slot, rows: ChangedRow[]): void {
    for (const { after = {} } of rows) {
      const value = valueIn(after, slot);
      if (typeof value !== 'number' || !losesDigits(slot.field, value)) continue;
      const { count = 0, first = value } = this.rounded.get(slot) ?? {};
      this.rounded.set(slot, { count: count + 1, first });
    }
  }

  get warnings(): Remark[] {
    return [...this.rounded].map(([{ name, field }, { count, first }]) => {
      const [places, stored] = [decimalPlacesOf(field), asStored(field, first)];
      return forPerson(
        'loss',
        `${name} keeps ${places} decimal places, so ${count} of its values will be rounded, such as ${first} to ${stored}.`,
        `Поле ${name} зберігає знаків після коми: ${places}. Буде округлено значень: ${count}, наприклад ${first} до ${stored}.`,
        { field: name, count },
      );
    });
  }

  /** An encrypted value is never kept on disk. */
  withoutSecrets(row: ChangedRow): ChangedRow {
    const slots = [...(this.secrets.get(row.entity) ?? [])];
    const masked = (values: JsonObject | undefined): JsonObject | undefined =>
      mapSlots(values, slots, () => SECRET);
    return { ...row, before: masked(row.before), after: masked(row.after) };
  }
}
