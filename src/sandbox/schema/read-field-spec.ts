import * as z from 'zod';
import { badRequest } from '../refusal.js';
import type { Tenant } from '../store/tenant.js';
import { readValue } from '../write/read-values.js';
import type { FieldSpec } from './model.js';
import { FIELD_TYPES, isEnum, isFile } from './model.js';

export const titleShape = z.record(z.string(), z.string());

export const newFieldShape = z.object({
  name: z
    .string()
    .regex(/^[A-Za-z]\w{0,62}$/, 'must be a letter, then letters, digits or underscores'),
  type: z.enum(FIELD_TYPES),
  options: z.record(z.string(), z.unknown()).default({}),
  title: titleShape.nullish(),
  subType: z.string().nullish(),
  relationTarget: z.string().nullish(),
  notNull: z.boolean().optional(),
  unique: z.boolean().optional(),
  encrypted: z.boolean().optional(),
  defaultValue: z.unknown().optional(),
  defaultValueIsNull: z.boolean().optional(),
  minLength: z.int().min(0).nullish(),
  maxLength: z.int().min(0).nullish(),
  minValue: z.number().nullish(),
  maxValue: z.number().nullish(),
  decimalPlaces: z.int().min(0).max(20).nullish(),
  isOnlyPositive: z.boolean().optional(),
});

export type NewField = z.infer<typeof newFieldShape>;

function readTarget(tenant: Tenant, entityName: string, field: NewField): string | null {
  const { name, type, subType, relationTarget } = field;
  if (isEnum(field)) {
    // The vendor's server sends neither. Assumed: the field is then bound to no group.
    if ((subType ?? null) === (relationTarget ?? null)) return subType ?? null;
    throw badRequest(`Field "${name}": subType and relationTarget must both name the enum group`);
  }
  if (isFile(field)) {
    if ((relationTarget ?? 'Files') === 'Files') return 'Files';
    throw badRequest(`Field "${name}": relationTarget must be "Files"`);
  }
  if (!type.includes('many')) return null;
  if (relationTarget && (relationTarget === entityName || tenant.has(relationTarget)))
    return relationTarget;
  throw badRequest(`Field "${name}": relationTarget "${relationTarget ?? ''}" is not an entity`);
}

function readSubType({ name, type, subType }: NewField): string | null {
  if (type !== 'timestamp') return subType ?? null;
  if (subType == null || subType === 'date' || subType === 'timestamp')
    return subType ?? 'timestamp';
  throw badRequest(`Field "${name}": subType must be "date" or "timestamp"`);
}

const NEAR_SIDES = new Map([
  ['one-to-many', 'many-to-one'],
  ['many-to-many-backref', 'many-to-many'],
]);

/** Assumed: a far side mirrors the first field that points back. With none, it keeps its own list. */
function inverseOf(
  tenant: Tenant,
  entityName: string,
  { type, relationTarget }: NewField,
): Pick<FieldSpec, 'inverse'> {
  if (!relationTarget || !tenant.has(relationTarget)) return {};
  const near = [...tenant.table(relationTarget).entity.fields.values()].find(
    (field) => field.type === NEAR_SIDES.get(type) && field.relationTarget === entityName,
  );
  return near ? { inverse: near.name } : {};
}

/** Checks a field sent to the builder, and fills in what its type implies. */
export function readFieldSpec(tenant: Tenant, entityName: string, field: NewField): FieldSpec {
  const { defaultValue, defaultValueIsNull, ...given } = field;
  const spec: FieldSpec = {
    ...given,
    ...inverseOf(tenant, entityName, field),
    ...(field.type === 'serial' && { generated: true }),
    initiator: 'client',
    subType: readSubType(field),
    relationTarget: readTarget(tenant, entityName, field),
    decimalPlaces: field.type === 'numeric' ? (field.decimalPlaces ?? 2) : null,
  };
  if (defaultValueIsNull || defaultValue == null) return spec;
  return { ...spec, defaultValue: readValue(tenant, spec, defaultValue) };
}
