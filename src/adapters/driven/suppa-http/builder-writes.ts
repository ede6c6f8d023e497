import { messageOf, SuppaError, toSuppaError, unlessRefused } from '../../../domain/base/errors.js';
import { forAgent } from '../../../domain/base/notices.js';
import { listSome } from '../../../domain/base/text/quote.js';
import { fieldDifferences } from '../../../domain/core/write/fields/field-differences.js';
import { valuesTableOf } from '../../../domain/platform/field-kinds.js';
import type { Builder, SchemaWrite } from '../../../domain/ports/builder-api.js';
import type { FieldDefinition } from '../../../domain/ports/schema-api.js';
import type { SuppaApi } from '../../../domain/ports/suppa-api.js';
import { sendSchemaWrite } from './builder-requests.js';
import { updateEntity, type Pause } from './entity-updates.js';
import { addEnumRows } from './enum-writes.js';
import { howToOverride } from './routes.js';
import type { Channel } from './tenant-client.js';

class HttpBuilder implements Builder {
  constructor(
    private readonly channel: Channel,
    private readonly api: Pick<SuppaApi, 'schema' | 'records'>,
    private readonly pause: Pause,
  ) {}

  async apply(write: SchemaWrite): Promise<void> {
    const { channel, api, pause } = this;
    if (write.action === 'update entity') return updateEntity(channel, api.schema, write, pause);
    if (write.action === 'add enum values') return addEnumRows(channel, api.records, write);
    try {
      await sendSchemaWrite(channel, write);
    } catch (error) {
      return this.lookAfterFailure(write, toSuppaError(error));
    }
    if (write.action === 'update field') await this.readFieldBack(write.entity, write.to);
  }

  private async readFieldBack(entity: string, wanted: FieldDefinition): Promise<void> {
    const { note, wire } = this.channel;
    const schema = await unlessRefused(this.api.schema.describe(entity));
    const field = schema?.fields.find(({ name }) => name === wanted.name);
    const isShown = field !== undefined && fieldDifferences(field.definition, wanted).length === 0;
    // Schemas lag behind custom fields.
    if (isShown || entity.endsWith(valuesTableOf(''))) {
      note(
        forAgent(
          'assumed',
          isShown
            ? 'The route updateField is assumed, so the schema was read back to confirm it.'
            : `The tenant took the change to ${entity}, but its schema does not show it yet.`,
        ),
      );
      return;
    }
    const message = `The tenant accepted "update field", but the schema of ${entity} does not show it. The request is assumed.`;
    throw new SuppaError(
      'unconfirmed',
      message,
      howToOverride(wire, 'routes.updateField or its keys'),
    );
  }

  /** The builder has no transactions: after a 500, some or all of the work may be there. */
  private async lookAfterFailure(write: SchemaWrite, error: SuppaError): Promise<void> {
    const makesFields = write.action === 'add fields' || write.action === 'create entity';
    if (
      !makesFields ||
      !(
        error.code === 'outcome_unknown' ||
        (write.action === 'add fields' && error.code === 'tenant_refused')
      )
    )
      throw error;
    const schema = await unlessRefused(this.api.schema.describe(write.entity));
    if (!schema) throw error;
    const exists = ({ name, type }: FieldDefinition): boolean =>
      schema.fields.some((field) => field.name === name && field.type === type);
    const missing = write.fields.filter((field) => !exists(field));
    if (missing.length === 0) {
      this.channel.note(
        forAgent(
          'hint',
          `The tenant reported a failure, but the schema of ${write.entity} shows every field.`,
        ),
      );
      return;
    }
    const names = (fields: FieldDefinition[]): string =>
      listSome(
        fields.map(({ name }) => name),
        50,
      ) || 'none';
    throw new SuppaError(
      error.code === 'outcome_unknown' ? 'tenant_error' : error.code,
      `${messageOf(error.cause ?? error)} Read afterwards, ${write.entity} has: ${names(write.fields.filter(exists))}. It lacks: ${names(missing)}.`,
      'Add only what it lacks.',
    );
  }
}

export const httpBuilder = (...parts: ConstructorParameters<typeof HttpBuilder>): Builder =>
  new HttpBuilder(...parts);
