import { hasCode } from '../../../base/errors.js';
import { idOf } from '../../../base/json.js';
import { where } from '../../../platform/filters.js';
import type { EnumValue } from '../../../ports/builder-api.js';
import type { Row } from '../../../ports/records-api.js';
import type { ReadContext } from '../../call/call-context.js';
import type { Steps } from '../../call/plan.js';
import { readRows, type RowQuery } from '../../read/read-rows.js';
import type { ModelField } from './field-input.js';

export type AddedValues = { added: string[]; already_there: string[] };

export function readEnumGroups(context: ReadContext, groups: string[]): Promise<Row[]> {
  if (groups.length === 0) return Promise.resolve([]);
  const query: RowQuery = {
    filters: [where('name', 'in', groups)],
    defaults: { name: true, value: true, title: true, entity: { id: true } },
  };
  return readRows(context, 'Enums', { ...query, supporting: true }, { limit: Infinity, offset: 0 });
}

/** Adds the values that a group lacks. They belong to `entity` unless the group has an owner. */
export async function* addValues(
  context: ReadContext,
  entity: string,
  group: string,
  values: EnumValue[],
): Steps<AddedValues> {
  const present = await readEnumGroups(context, [group]);
  const entityId = idOf(present[0]?.entity) ?? (await context.schemas.of(entity)).id;
  async function* added(some: EnumValue[]): Steps<EnumValue[]> {
    try {
      if (some.length > 0)
        yield { kind: 'build', action: 'add enum values', entity, entityId, group, values: some };
      return some;
    } catch (error) {
      if (!hasCode(error, 'conflict')) throw error;
      // A value that no read shows, such as a deleted one, is taken. Halving finds which.
      if (some.length === 1) return [];
      const half = Math.ceil(some.length / 2);
      return [...(yield* added(some.slice(0, half))), ...(yield* added(some.slice(half)))];
    }
  }
  const wanted = [...new Map(values.map((one) => [one.value, one])).values()];
  const made = yield* added(
    wanted.filter(({ value }) => !present.some((row) => row.value === value)),
  );
  const names = (some: EnumValue[]): string[] => some.map(({ value }) => value);
  return { added: names(made), already_there: names(wanted.filter((one) => !made.includes(one))) };
}

export async function* addValuesOf(
  context: ReadContext,
  entity: string,
  fields: ModelField[],
): Steps<void> {
  for (const { subType, values = [] } of fields) {
    if (subType !== undefined && values.length > 0)
      yield* addValues(context, entity, subType, values);
  }
}
