/** What tells the kind of a field. */
interface Typed {
  type: string;
  subType?: string | undefined;
  relationTarget?: string | undefined;
}

const TO_ONE = ['many-to-one', 'one-to-one', 'enum', 'file'];
const FAR_SIDES = ['one-to-many', 'many-to-many-backref'];
const TO_MANY = [...FAR_SIDES, 'many-to-many', 'multi-enum', 'multi-file'];

/** The reserved key under which a record holds its custom values, and that key's own type. */
export const ENVELOPE = 'customFields';

/** The table of an entity's custom values. */
export const valuesTableOf = (entity: string): string => `${entity}CustomFields`;

/** Fields whose inside no schema describes. */
const OPAQUE = ['json', 'icon', 'multi-language', ENVELOPE];

export const isToOne = (field: Typed): boolean => TO_ONE.includes(field.type);
export const isToMany = (field: Typed): boolean => TO_MANY.includes(field.type);
/** It lists the records that point at this one, and so has no bound. */
export const isFarSide = ({ type }: Typed): boolean => FAR_SIDES.includes(type);

export const isOpaque = (field: Typed): boolean => OPAQUE.includes(field.type);
export const isEnum = ({ type }: Typed): boolean => type === 'enum' || type === 'multi-enum';
export const isWholeNumber = ({ type }: Typed): boolean => type === 'integer' || type === 'serial';

export const isNumber = (field: Typed): boolean => isWholeNumber(field) || field.type === 'numeric';
export const isHtmlText = ({ subType }: Typed): boolean => subType === 'html_text';
export const isTime = ({ type }: Typed): boolean => type === 'timestamp';
export const isDateOnly = (field: Typed): boolean => isTime(field) && field.subType === 'date';

/** The entity that a relation points at. An enum's `relationTarget` names its group instead. */
export function targetOf(field: Typed): string | undefined {
  if (isEnum(field)) return 'Enums';
  return isToOne(field) || isToMany(field) ? field.relationTarget : undefined;
}

/** The field by which a tabular row names its record. */
export const OWNER = 'owner';

/** A migration finds its records by this field, so no two may share a value. */
export const V1_ID_FIELD = 'v1Id';
