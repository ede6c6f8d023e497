import { idOf, textAt, type JsonObject } from '../../../domain/base/json.js';
import { textsOf } from '../../../domain/core/read/titles.js';
import { LINKS, SETS } from '../../../domain/platform/entity-names.js';
import { where } from '../../../domain/platform/filters.js';
import type { FieldSetCodec } from '../../../domain/ports/codecs.js';
import { howToOverride, type Wire } from './routes.js';

const reference = (id: number | undefined): JsonObject | undefined =>
  id === undefined ? undefined : { id };

export function fieldSetCodec(wire: Wire): FieldSetCodec {
  const { setEntity, setContextField, setContextValue, linkSet, linkField, linkRequired } =
    wire.columns;
  return {
    howToCorrect: howToOverride(wire, 'its entry in columns'),
    sets: (entityId) => ({
      entity: SETS,
      filters: [where(`${setEntity}.id`, '=', entityId)],
      fields: { [setContextField]: true, [setContextValue]: true },
      decode: (row) => ({
        id: row.id,
        field: textAt(row, setContextField) ?? '',
        value: textsOf(row[setContextValue])[0] ?? '',
      }),
    }),
    links: (fieldId, setIds) => ({
      entity: LINKS,
      filters: [
        where(`${linkField}.id`, '=', fieldId),
        ...(setIds ? [where(`${linkSet}.id`, 'in', setIds)] : []),
      ],
      fields: { [linkRequired]: true, [linkSet]: { id: true } },
      decode: (row) => ({
        id: row.id,
        setId: idOf(row[linkSet]),
        required: row[linkRequired] === true,
      }),
    }),
    setRow: (entityId, { field, value }) => ({
      [setEntity]: { id: entityId },
      [setContextField]: field,
      [setContextValue]: value,
    }),
    linkRow: ({ setId, fieldId, required }) => ({
      [linkSet]: reference(setId),
      [linkField]: reference(fieldId),
      [linkRequired]: required,
    }),
  };
}
