import type { Json, JsonObject } from '../../base/json.js';
import type { EntitySchema } from '../../ports/schema-api.js';

/** Text by language. With `full`, the platform's own id and key are among them. */
type ShownTitle = JsonObject & { en?: string | null; uk?: string | null };
type Switches = Record<string, boolean>;
type FieldName = { id: number; name: string };

/** What is at its default is left out, or is null with `full`. A tenant may add keys of its own. */
export type FieldDescription = JsonObject & {
  name: string;
  type: string;
  /** For an enum, its group. */
  subType?: string | null;
  relationTarget?: string | null;
  title?: ShownTitle | null;
  notNull?: boolean;
  unique?: boolean;
  encrypted?: boolean;
  isArray?: boolean;
  isOnlyPositive?: boolean;
  defaultValue?: Json;
  minLength?: number | null;
  maxLength?: number | null;
  minValue?: number | null;
  maxValue?: number | null;
  decimalPlaces?: number | null;
  options?: Switches;
  /** These three come only with `full`. */
  id?: number;
  initiator?: string;
  representativeField?: FieldName | null;
};

export type EntityDescription = JsonObject & {
  id: number;
  name: string;
  title?: ShownTitle | null;
  type?: string;
  options?: Switches;
  fields: FieldDescription[];
  /** These two come only without `full`. */
  _legend?: string;
  titleField?: string;
  /** These two come only with `full`. */
  initiator?: string;
  representativeField?: FieldName | null;
};

/** The keys that every answer has come from the parsed schema. The rest are as the tenant sent them. */
export function described(
  { id, name, fields }: EntitySchema,
  shown: JsonObject & { fields: JsonObject[] },
): EntityDescription {
  const entity: JsonObject = shown;
  return {
    ...entity,
    id,
    name,
    fields: fields.map((field, at) => ({
      ...shown.fields[at],
      name: field.name,
      type: field.type,
    })),
  };
}
