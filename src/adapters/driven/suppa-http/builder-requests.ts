import type { JsonObject } from '../../../domain/base/json.js';
import { DOCUMENTED_OPTIONS } from '../../../domain/core/write/fields/builder-checks.js';
import { valuesTableOf } from '../../../domain/platform/field-kinds.js';
import type { SchemaWrite } from '../../../domain/ports/builder-api.js';
import { anyJson } from './replies.js';
import type { RouteName, Wire } from './routes.js';
import { contextBody } from './schema-reads.js';
import type { Channel, Outgoing } from './tenant-client.js';
import { changesBody, fieldBody } from './wire-fields.js';

/** The vendor's client spells these out, so what a tenant does without them is unknown. */
const ENTITY_OPTIONS_OFF = Object.fromEntries(DOCUMENTED_OPTIONS.map((option) => [option, false]));

export function enumRows({
  group,
  values,
  entityId,
}: Extract<SchemaWrite, { action: 'add enum values' }>): JsonObject[] {
  return values.map(({ value, title }) => ({
    name: group,
    value,
    icon: '',
    title: title ?? null,
    entity: { id: entityId },
  }));
}

function requestOf(write: SchemaWrite, wire: Wire, titleFieldId: number | undefined): Outgoing {
  const { keys } = wire;
  const params = { entity: write.entity };
  switch (write.action) {
    case 'create entity': {
      const body = {
        name: write.entity,
        title: write.title,
        options: { ...ENTITY_OPTIONS_OFF, ...write.options },
        fields: write.fields.map(fieldBody),
        ...(write.parent !== undefined && {
          type: 'tabular-part',
          relationEntityName: write.parent,
        }),
      };
      return { route: 'createEntity', body };
    }
    case 'update entity': {
      const { title, options } = write.changes;
      const representativeField = titleFieldId === undefined ? undefined : { id: titleFieldId };
      return { route: 'updateEntity', params, body: { title, options, representativeField } };
    }
    case 'add fields':
      return { route: 'addFields', params, body: write.fields.map(fieldBody) };
    case 'update field':
      return {
        route: 'updateField',
        params,
        body: { name: write.from.name, [keys.fieldChanges]: changesBody(write.from, write.to) },
      };
    case 'add enum values':
      // Whether `remove` erases for good is unknown, so it is always empty.
      return { route: 'addEnumValues', body: { insert: enumRows(write), update: [], remove: [] } };
    case 'add custom fields': {
      const { membership } = write;
      const sets =
        'setIds' in membership
          ? { [keys.setIds]: membership.setIds }
          : contextBody(wire, membership);
      return {
        route: 'addCustomFields',
        params,
        body: { fields: write.fields.map(fieldBody), ...sets },
      };
    }
    case 'remove custom fields':
      return {
        route: 'removeFields',
        params: { entity: valuesTableOf(write.entity) },
        body: { [keys.fieldNames]: write.names },
      };
    case 'restore custom field':
      return { route: 'restoreCustomField', params, body: { name: write.name } };
  }
}

/** Just the request, with no look at its effect. Gives the route that it took. */
export async function sendSchemaWrite(
  { send, wire }: Channel,
  write: SchemaWrite,
  titleFieldId?: number,
): Promise<RouteName> {
  const request = requestOf(write, wire, titleFieldId);
  await send({ ...request, reply: anyJson });
  return request.route;
}
