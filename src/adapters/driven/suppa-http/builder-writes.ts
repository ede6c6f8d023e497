import type { Title } from '../../../domain/ports/schema-api.js';
import { OPTIONS_ON_BY_DEFAULT } from '../../../domain/trimming/compact-schema.js';
import type { Channel } from './door.js';
import { anyJson } from './replies.js';

export type NewField = { name: string; type: string; subType?: string; relationTarget?: string };
export type NewEntity = {
  name: string;
  title: Title;
  options: Record<string, boolean>;
  fields: NewField[];
};

const options = Object.fromEntries(OPTIONS_ON_BY_DEFAULT.map((option) => [option, true]));

const withOptions = (fields: NewField[]): (NewField & { options: typeof options })[] =>
  fields.map((field) => ({ ...field, options }));

export async function createEntity({ send }: Channel, entity: NewEntity): Promise<void> {
  await send({
    route: 'createEntity',
    body: { ...entity, fields: withOptions(entity.fields) },
    reply: anyJson,
  });
}

export async function addFields(
  { send }: Channel,
  entity: string,
  fields: NewField[],
): Promise<void> {
  await send({ route: 'addFields', params: { entity }, body: withOptions(fields), reply: anyJson });
}
