import type { JsonObject } from '../base/json.js';
import type { Window } from './records-api.js';
import type { Title } from './schema-api.js';

export type LegacyEntity = {
  id: string;
  title: Title;
  /** Its name in code, where it has one. */
  alias: string | undefined;
  isBuiltIn: boolean;
  /** For a tabular part, the id of its entity. */
  ownerId: string | undefined;
};

export type LegacyProp = {
  name: string;
  title: Title;
  /** In lower case. */
  type: string;
  subType: string | undefined;
  isSystem: boolean;
  readOnly: boolean;
  required: boolean;
  /** A rule for `required` that is neither `always` nor `never`. */
  requiredWhen: string | undefined;
  multiple: boolean;
  maxLength: number | undefined;
  /** Decimal places. */
  precision: number | undefined;
  /** The values of an inline enum. */
  items: string[] | undefined;
  enumId: string | undefined;
  /** What 1.0 leaves out is empty. `targetName` may be a name or an alias. */
  relation: { type: string; targetId: string; targetName: string } | undefined;
};

export type LegacyEnum = { id: string; name: string };

export type LegacyEnumValue = { id: string; name: string; deleted: boolean };

/** By the names of its props, as 1.0 sent them. */
export type LegacyRow = JsonObject & { id: string };

/** A Suppa 1.0 tenant. It can only be read. */
export interface LegacyApi {
  entities(): Promise<LegacyEntity[]>;
  props(entityId: string): Promise<LegacyProp[]>;
  /** A tenant may lack this listing. */
  enums(): Promise<LegacyEnum[]>;
  enumValues(enumId: string): Promise<LegacyEnumValue[]>;
  /** One page, in an order that 1.0 chooses. `id` comes back whether or not it is named. */
  rows(entityId: string, props: string[], window: Window): Promise<LegacyRow[]>;
}

export interface LegacyConnector {
  /** Fails with `invalid_setting` when no 1.0 tenant is configured. */
  open(signal: AbortSignal | undefined): Promise<LegacyApi>;
}
