export const FIELD_TYPES = [
  'text',
  'integer',
  'serial',
  'numeric',
  'boolean',
  'timestamp',
  'json',
  'uuid',
  'icon',
  'multi-language',
  'enum',
  'multi-enum',
  'many-to-one',
  'many-to-many',
  'one-to-many',
  'many-to-many-backref',
  'file',
  'multi-file',
] as const;

export const ENTITY_OPTIONS = [
  'comments',
  'favorites',
  'approvals',
  'timeTracking',
  'browsingHistory',
  'trackChangeHistory',
  'globalSearch',
  'notificationMutes',
  'reminders',
  'reactions',
  'hierarchy',
  'customFields',
] as const;

export type FieldType = (typeof FIELD_TYPES)[number];
export type EntityOption = (typeof ENTITY_OPTIONS)[number];
export type Initiator = 'system' | 'client';

/** Text by language code. */
export type Title = Record<string, string>;

export interface FieldSpec {
  name: string;
  type: FieldType;
  title?: Title | null;
  subType?: string | null;
  relationTarget?: string | null;
  initiator?: Initiator;
  notNull?: boolean;
  unique?: boolean;
  /** In stored form: a relation is a bare id. */
  defaultValue?: unknown;
  minLength?: number | null;
  maxLength?: number | null;
  minValue?: number | null;
  maxValue?: number | null;
  decimalPlaces?: number | null;
  isOnlyPositive?: boolean;
  options?: Record<string, unknown>;
  /** For the far side of a relation: the field of the target that points back. */
  inverse?: string;
  /** Filled by the platform; a write that names it is refused. */
  generated?: boolean;

  encrypted?: boolean;
  /** The reserved key that leads to a record's custom values. No schema lists it. */
  isEnvelope?: boolean;
}

export interface Field extends FieldSpec {
  id: number;
  initiator: Initiator;
}

export interface EntitySpec {
  name: string;
  title: Title | null;
  fields: FieldSpec[];
  /** `system` unless given. */
  initiator?: Initiator;
  /** Makes the entity a tabular part. */
  parentEntity?: string;
  titleField?: string;
  options?: Partial<Record<EntityOption, boolean>>;
  /** Makes the entity the table of this one's custom values, which the list leaves out. */
  valuesOf?: string;
  /** It is listed, but has no rows to read. */
  isAbstract?: boolean;
  firstId?: number;
  uniqueIndex?: { name: string; fields: string[] };
}

export interface Entity extends Omit<EntitySpec, 'fields'> {
  id: number;
  initiator: Initiator;
  fields: Map<string, Field>;
  /** What the schema route goes on showing for a while after a change to custom fields. */
  stale?: { fields: Field[]; until: number };
  /** The same after a change of its title field. */
  formerTitleField?: { name: string | undefined; until: number };
}

export function isEnum({ type }: FieldSpec): boolean {
  return type === 'enum' || type === 'multi-enum';
}

export function isFile({ type }: FieldSpec): boolean {
  return type === 'file' || type === 'multi-file';
}

export function isToMany({ type }: FieldSpec): boolean {
  return [
    'multi-enum',
    'many-to-many',
    'one-to-many',
    'many-to-many-backref',
    'multi-file',
  ].includes(type);
}

/** The entity whose rows a field points at. An enum's `relationTarget` is its group instead. */
export function targetOf(field: FieldSpec): string | undefined {
  return isEnum(field) ? 'Enums' : (field.relationTarget ?? undefined);
}
