import { fieldDifferences, titleDiffers } from '../../../domain/builder/field-differences.js';
import { messageOf, SuppaError, toSuppaError, unlessRefused } from '../../../domain/errors.js';
import type { Builder, SchemaWrite } from '../../../domain/ports/builder-api.js';
import type {
  EntitySchema,
  FieldDefinition,
  SchemaReader,
} from '../../../domain/ports/schema-api.js';
import { valuesTableOf } from '../../../domain/schema/field-kinds.js';
import { listSome } from '../../../domain/text/quote.js';
import { sendSchemaWrite } from './builder-requests.js';
import type { Channel } from './door.js';
import type { RouteName } from './routes.js';
import { howToOverride } from './routes.js';

const REPEATED_ENUM_VALUE = 'enums_entityid_value_name_uindex';

/** Whether a schema shows a write. Custom fields are left to their callers, since schemas lag behind them. */
function shows(
  { title, titleField, options, fields, name }: EntitySchema,
  write: SchemaWrite,
): boolean {
  if (write.action === 'create entity') return name === write.entity;
  if (write.action === 'update field') {
    const field = fields.find((one) => one.name === write.to.name);
    return field !== undefined && fieldDifferences(field.definition, write.to).length === 0;
  }
  if (write.action !== 'update entity') return true;
  const { changes } = write;
  const areOptionsSet = Object.entries(changes.options ?? {}).every(
    ([option, on]) => (options[option] ?? false) === on,
  );
  return (
    areOptionsSet &&
    !titleDiffers(title, changes.title) &&
    (changes.titleField ?? titleField) === titleField
  );
}

class HttpBuilder implements Builder {
  constructor(
    private readonly channel: Channel,
    private readonly schema: SchemaReader,
  ) {}

  async apply(write: SchemaWrite): Promise<void> {
    let route: RouteName;
    try {
      route = await sendSchemaWrite(this.channel, write);
    } catch (error) {
      return this.lookAfterFailure(write, toSuppaError(error));
    }
    const isVisible = ['createTabularPart', 'updateEntity', 'updateField'].includes(route);
    if (isVisible) await this.readBack(write, route);
  }

  private async readBack(write: SchemaWrite, route: RouteName): Promise<void> {
    const schema = await unlessRefused(this.schema.describe(write.entity));
    const mayLag = write.entity.endsWith(valuesTableOf(''));
    if (schema && shows(schema, write))
      this.channel.note(
        `The route ${route} is assumed, so the schema was read back to confirm it.`,
      );
    else if (mayLag)
      this.channel.note(
        `The tenant took the change to ${write.entity}, but its schema does not show it yet.`,
      );
    else {
      const message = `The tenant accepted "${write.action}", but the schema of ${write.entity} does not show it. The request is assumed.`;
      throw new SuppaError(
        'unconfirmed',
        message,
        howToOverride(this.channel.wire, `routes.${route} or its keys`),
      );
    }
  }

  /** The builder has no transactions: after a 500, some or all of the work may be there. */
  private async lookAfterFailure(write: SchemaWrite, error: SuppaError): Promise<void> {
    if (error.message.includes(REPEATED_ENUM_VALUE)) {
      throw new SuppaError('conflict', 'One of these enum values exists already.', 'Leave it out.');
    }
    const makesFields = write.action === 'add fields' || write.action === 'create entity';
    if (
      !makesFields ||
      !(
        error.code === 'outcome_unknown' ||
        (write.action === 'add fields' && error.code === 'tenant_refused')
      )
    )
      throw error;
    const schema = await unlessRefused(this.schema.describe(write.entity));
    if (!schema) throw error;
    const exists = ({ name, type }: FieldDefinition): boolean =>
      schema.fields.some((field) => field.name === name && field.type === type);
    const missing = write.fields.filter((field) => !exists(field));
    if (missing.length === 0) {
      this.channel.note(
        `The tenant reported a failure, but the schema of ${write.entity} shows every field.`,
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

export const httpBuilder = (channel: Channel, schema: SchemaReader): Builder =>
  new HttpBuilder(channel, schema);
