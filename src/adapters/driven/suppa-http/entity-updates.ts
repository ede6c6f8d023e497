import {
  hasCode,
  messageOf,
  SuppaError,
  toSuppaError,
  unlessRefused,
} from '../../../domain/base/errors.js';
import { titleDiffers } from '../../../domain/core/write/fields/field-differences.js';
import type { EntityChanges, SchemaWrite } from '../../../domain/ports/builder-api.js';
import type { EntitySchema, SchemaReader } from '../../../domain/ports/schema-api.js';
import { sendSchemaWrite } from './builder-requests.js';
import type { Channel } from './tenant-client.js';

export type Pause = (milliseconds: number) => Promise<void>;

type EntityUpdate = Extract<SchemaWrite, { action: 'update entity' }>;

/** The schema shows an update only after some seconds. The vendor's server waits for eight. */
const WAITS_MS = [250, 750, 1000, 2000, 4000];

function shows({ title, titleField, options }: EntitySchema, changes: EntityChanges): boolean {
  return (
    Object.entries(changes.options ?? {}).every(
      ([option, on]) => (options[option] ?? false) === on,
    ) &&
    !titleDiffers(title, changes.title) &&
    (changes.titleField ?? titleField) === titleField
  );
}

async function titleFieldId(
  schemas: SchemaReader,
  { entity, changes }: EntityUpdate,
): Promise<number | undefined> {
  if (changes.titleField === undefined) return undefined;
  const field = (await schemas.describe(entity)).fields.find(
    ({ name }) => name === changes.titleField,
  );
  if (field?.id !== undefined) return field.id;
  const message = `The schema of ${entity} gives no id for ${changes.titleField}.`;
  throw new SuppaError('unconfirmed', message, "Choose the title field in Suppa's own editor.");
}

/** Done only once the schema shows it, whatever the tenant answered: it gives a 500 on some entities. */
export async function updateEntity(
  channel: Channel,
  schemas: SchemaReader,
  write: EntityUpdate,
  pause: Pause,
): Promise<void> {
  const failure = await sendSchemaWrite(channel, write, await titleFieldId(schemas, write)).then(
    () => undefined,
    (error: unknown) =>
      hasCode(error, 'outcome_unknown') ? error : Promise.reject(toSuppaError(error)),
  );
  for (const wait of [0, ...WAITS_MS]) {
    if (wait > 0) await pause(wait);
    const schema = await unlessRefused(schemas.describe(write.entity));
    if (schema && shows(schema, write.changes)) return;
  }
  const told = failure ? messageOf(failure.cause ?? failure) : 'The tenant accepted the update.';
  throw new SuppaError(
    failure ? 'tenant_error' : 'unconfirmed',
    `${told} Eight seconds later the schema of ${write.entity} does not show it.`,
    "Look again with describe_entity and refresh=true, or make the change in Suppa's own editor.",
  );
}
