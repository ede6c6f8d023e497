import type { Json, JsonObject } from '../base/json.js';
import type { Listing } from './listing.js';
import type { Row } from './records-api.js';
import type { EntitySchema } from './schema-api.js';

/** A form's layout as Suppa's editor has long kept it. */
export interface FormLayout {
  elements: JsonObject[];
  settings: JsonObject;
  code: Json | undefined;
}

export interface Form extends FormLayout {
  id: number;
  name: Json | undefined;
  entity: string | undefined;
  /** Who has it open in the editor. */
  editor: { id: number; name: string | undefined } | undefined;
  /** The layout of a 2.0 form, whose shape is assumed. */
  draft: Json | undefined;
  /** False where `elements` may not be all that is stored, so that writing them would lose something. */
  isWhole: boolean;
  /** As the tenant sent it. */
  stored: Row;
}

export interface FormChanges {
  name?: string | undefined;
  alias?: string | undefined;
  type?: string | undefined;
  isPublic?: boolean | undefined;
  entityId?: number | undefined;
  /** The parts that change. */
  layout?: { [Part in keyof FormLayout]?: FormLayout[Part] | undefined } | undefined;
  draft?: Json | undefined;
}

export interface FormCodec {
  summaries(of: { entity?: string | undefined; type?: string | undefined }): Listing<Row>;
  /** `schema` is that of the table of forms: older builds have no column for a draft. */
  forms(schema: EntitySchema): Listing<Form>;
  /** The columns that make these changes, with whatever else `old` keeps in them. */
  row(changes: FormChanges, old?: Form): JsonObject;
  /** The layout columns as a schema file holds them, with no id of this tenant's. */
  portable(form: Form): { data: Json | undefined; schema: Json | undefined };
}
