import {
  entriesOf,
  idOf,
  isJsonObject,
  objectOr,
  objectsIn,
  patched,
  textAt,
  valueAt,
} from '../../../domain/base/json.js';
import { listIn } from '../../../domain/operations/forms/layout.js';
import { FORMS } from '../../../domain/platform/entity-names.js';
import { where } from '../../../domain/platform/filters.js';
import type { Projection } from '../../../domain/platform/projection.js';
import type { Form, FormCodec } from '../../../domain/ports/forms.js';
import type { Row } from '../../../domain/ports/records-api.js';

const SUMMARY: Projection = {
  name: true,
  alias: true,
  type: true,
  isPublic: true,
  entity: { id: true, name: true },
  lockedBy: { id: true, fullName: true },
};

// The platform spells the keys of the data column formShema and formModul.

function isWhole({ data, schema }: Row): boolean {
  if (data != null && !isJsonObject(data)) return false;
  const elements = valueAt(data, 'formShema');
  if (elements === undefined) return schema == null;
  return (
    Array.isArray(elements) &&
    elements.every(isJsonObject) &&
    (elements.length > 0 || objectsIn(listIn(schema)).length === 0)
  );
}

function formOf(row: Row): Form {
  const [data, editor] = [objectOr(row.data), idOf(row.lockedBy)];
  return {
    id: row.id,
    name: row.name,
    entity: textAt(row, 'entity', 'name'),
    editor:
      editor === undefined ? undefined : { id: editor, name: textAt(row, 'lockedBy', 'fullName') },
    elements: objectsIn(data.formShema),
    settings: objectOr(data.formSettings),
    code: data.formModul,
    draft: row.schema,
    isWhole: isWhole(row),
    stored: row,
  };
}

export const formCodec: FormCodec = {
  summaries: ({ entity, type }) => ({
    entity: FORMS,
    filters: entriesOf({ 'entity.name': entity, type }).map(([field, value]) =>
      where(field, '=', value),
    ),
    fields: SUMMARY,
    decode: (row) => row,
  }),

  forms: ({ fields }) => ({
    entity: FORMS,
    filters: [],
    fields: {
      ...SUMMARY,
      data: true,
      ...(fields.some(({ name }) => name === 'schema') && { schema: true }),
    },
    decode: formOf,
  }),

  row: ({ entityId, layout, draft, ...columns }, old) => ({
    ...columns,
    entity: entityId === undefined ? undefined : { id: entityId },
    data:
      layout &&
      patched(objectOr(old?.stored.data), {
        formShema: layout.elements,
        formSettings: layout.settings,
        formModul: layout.code,
      }),
    schema: draft,
  }),

  portable({ stored: { data, schema } }) {
    const settings = valueAt(data, 'formSettings');
    return {
      data: isJsonObject(settings)
        ? { ...objectOr(data), formSettings: { ...settings, id: 0 } }
        : data,
      schema,
    };
  },
};
