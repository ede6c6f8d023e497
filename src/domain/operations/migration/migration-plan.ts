import type { Title } from '../../ports/schema-api.js';

/** The `sameAs` of a match that is only likely. */
export const UNSETTLED = '?';

/** An entity or a field that is to be in 2.0. */
export type Planned = {
  /** The name that it gets if it is made. */
  name: string;
  /** What it already is in 2.0 under another name, or `false` for nothing. */
  sameAs?: string | false | undefined;
  /** What it may be, while that is unsettled. */
  maybe?: string[] | undefined;
  v1Name?: string | undefined;
  v1Alias?: string | undefined;
  title?: Title | undefined;
};

export type PlannedField = Planned & {
  /** As list_field_types names it. */
  type: string;
  target?: string | undefined;
  required?: boolean | undefined;
  readOnly?: boolean | undefined;
  maxLength?: number | undefined;
  decimalPlaces?: number | undefined;
  values?: string[] | undefined;
};

/** `parent`, `titleField` and a field's `target` go by `name`, whatever `sameAs` says. */
export type PlannedEntity = Planned & {
  parent?: string | undefined;
  titleField?: string | undefined;
  fields: PlannedField[];
};

export type MigrationPlan = {
  entities: PlannedEntity[];
  /** Entities that were not asked for. They are not made, but a relation may point at one. */
  others: PlannedEntity[];
  /** Fields that are left out. */
  unmapped: string[];
  /** What the fields that are made do not keep. */
  lost: string[];
};

export const isUnsettled = ({ sameAs }: Planned): boolean => sameAs === UNSETTLED;

export const twinOf = ({ sameAs }: Planned): string | undefined =>
  sameAs === false || sameAs === UNSETTLED ? undefined : sameAs;

export const finalName = (item: Planned): string => twinOf(item) ?? item.name;

/** Gives the name in 2.0 of one of these. Any other name stays as it is. */
export function finalNames(items: Planned[]): (name: string | undefined) => string | undefined {
  const names = new Map(items.map((item) => [item.name, finalName(item)]));
  return (name) => names.get(name ?? '') ?? name;
}
