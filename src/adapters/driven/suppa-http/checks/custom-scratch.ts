import { toSuppaError } from '../../../../domain/base/errors.js';
import type { Json, JsonObject } from '../../../../domain/base/json.js';
import { SURELY_UNCAPPED } from '../../../../domain/core/read/paging.js';
import { ENVELOPE } from '../../../../domain/platform/field-kinds.js';
import { where } from '../../../../domain/platform/filters.js';
import { withTieBreak } from '../../../../domain/platform/order.js';
import type { Membership } from '../../../../domain/ports/builder-api.js';
import type { FieldLink, FieldSet, FieldSetCodec } from '../../../../domain/ports/codecs.js';
import type { Listing } from '../../../../domain/ports/listing.js';
import type { Query } from '../../../../domain/ports/records-api.js';
import type {
  FieldContext,
  FieldDefinition,
  LiveCustomField,
} from '../../../../domain/ports/schema-api.js';
import type { SuppaApi } from '../../../../domain/ports/suppa-api.js';
import { verify } from './findings.js';
import { SCRATCH, type Scratch } from './scratch.js';

export const inContext = (value: string): FieldContext => ({ field: 'title', value });

export const HOME = inContext('Custom');

export const textField = (name: string): FieldDefinition => ({ name, type: 'text' });

/** Custom fields on the scratch entity. Their names can never be freed, so every run reuses them. */
export class CustomScratch {
  constructor(
    private readonly api: SuppaApi,
    readonly scratch: Scratch,
    readonly codec: FieldSetCodec,
  ) {}

  async turnOn(): Promise<this> {
    if ((await this.api.schema.describe(SCRATCH)).options.customFields) return this;
    await this.api.builder.apply({
      action: 'update entity',
      entity: SCRATCH,
      changes: { options: { customFields: true } },
    });
    return this;
  }

  async offered(name: string, where = HOME): Promise<LiveCustomField | undefined> {
    return (await this.api.schema.customFields(SCRATCH, where)).find(
      ({ field }) => field.name === name,
    );
  }

  add(fields: FieldDefinition[], membership: Membership = HOME): Promise<void> {
    return this.api.builder.apply({
      action: 'add custom fields',
      entity: SCRATCH,
      fields,
      membership,
    });
  }

  remove(name: string): Promise<void> {
    return this.api.builder.apply({
      action: 'remove custom fields',
      entity: SCRATCH,
      names: [name],
    });
  }

  restore(name: string): Promise<void> {
    return this.api.builder.apply({ action: 'restore custom field', entity: SCRATCH, name });
  }

  /** The field's id. An earlier run may have left it removed. */
  async field(name: string, where = HOME): Promise<number> {
    if (!(await this.offered(name, where))) {
      await this.add([textField(name)], where).catch((error: unknown) =>
        this.restore(name).catch(() => Promise.reject(toSuppaError(error))),
      );
    }
    const id = (await this.offered(name, where))?.id;
    verify(id !== undefined, `The new field ${name} is not offered in its context.`);
    return id;
  }

  /** The link rows of a field. */
  links(fieldId: number): Promise<FieldLink[]> {
    return this.list(this.codec.links(fieldId));
  }

  async sets(): Promise<FieldSet[]> {
    return this.list(this.codec.sets((await this.api.schema.describe(SCRATCH)).id));
  }

  row(values: JsonObject | undefined, where = HOME): Promise<number> {
    return this.scratch.row({ title: where.value, [ENVELOPE]: values });
  }

  async values(id: number, name: string, query: Partial<Query> = {}): Promise<Json | undefined> {
    const whole: Query = {
      filters: [where('id', '=', id)],
      fields: { [ENVELOPE]: { [name]: true, deletedAt: true } },
      ...query,
    };
    return (await this.api.records.search(SCRATCH, whole, { limit: 1, offset: 0 }))[0]?.[ENVELOPE];
  }

  private async list<Item>({ entity, decode, ...query }: Listing<Item>): Promise<Item[]> {
    const window = { limit: SURELY_UNCAPPED, offset: 0 };
    return (await this.api.records.search(entity, { ...query, order: withTieBreak() }, window)).map(
      decode,
    );
  }
}
