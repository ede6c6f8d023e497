import { hasCode, SuppaError, unlessRefused } from '../../base/errors.js';
import { nearestHint } from '../../base/text/nearest.js';
import { isKnownWhole } from '../../platform/entity-names.js';
import type { NodeType } from '../../ports/automations.js';
import type {
  EntitySchema,
  EntitySummary,
  FieldSchema,
  LiveCustomField,
  SchemaReader,
} from '../../ports/schema-api.js';
import type { SuppaApi } from '../../ports/suppa-api.js';
import type { Tenant } from '../../ports/tenant-registry.js';
import { CallReads, type Freshness } from './call-reads.js';
import type { SchemaCache } from './schema-cache.js';

export type { Freshness };

/** The tenant's schemas, as one call sees them. */
export class Schemas {
  private readonly lists: CallReads<EntitySummary[]>;
  private readonly schemas: CallReads<EntitySchema>;
  private readonly workflows: CallReads<number | undefined>;

  constructor(
    private readonly api: Pick<SuppaApi, 'schema' | 'identify'>,
    cache: SchemaCache,
    private readonly tenant: Tenant,
    signal?: AbortSignal,
  ) {
    this.lists = new CallReads(cache.lists, signal);
    this.schemas = new CallReads(cache.entities, signal);
    this.workflows = new CallReads(cache.workflows, signal);
  }

  async entities(freshness: Freshness = {}): Promise<EntitySummary[]> {
    return this.lists.read(await this.key(''), freshness, () => this.api.schema.listEntities());
  }

  async of(entity: string, freshness: Freshness = {}): Promise<EntitySchema> {
    try {
      const key = await this.key(entity);
      return await this.schemas.read(key, freshness, () => this.api.schema.describe(entity));
    } catch (error) {
      throw hasCode(error, 'unknown_entity') ? await this.explainNotFound(entity, error) : error;
    }
  }

  /** A field that the cached schema lacks may have been added since, so a miss asks again. */
  async field(entity: string, name: string): Promise<FieldSchema | undefined> {
    const find = (schema: EntitySchema): FieldSchema | undefined =>
      schema.fields.find((field) => field.name === name);
    return find(await this.of(entity)) ?? find(await this.of(entity, { fresh: true }));
  }

  commentsEntity(entity: string): Promise<string> {
    return this.api.schema.commentsEntity(entity);
  }

  commentsName(entity: string): string {
    return this.api.schema.commentsName(entity);
  }

  async tabularParts(entity: string): Promise<EntitySummary[]> {
    await this.of(entity);
    return this.api.schema.tabularParts(entity);
  }

  /** False too where the schema cannot be read. */
  async isTabularPart(entity: string): Promise<boolean> {
    return !isKnownWhole(entity) && (await unlessRefused(this.of(entity)))?.isTabularPart === true;
  }

  /** Whether `tabularParts` leaves out any. */
  async hidesPartsOf(entity: string): Promise<boolean> {
    await this.of(entity);
    return false;
  }

  /** Whether `of` leaves out this field, or with no name any field. */
  hides(entity: string, name?: string): Promise<boolean>;
  hides(): Promise<boolean> {
    return Promise.resolve(false);
  }

  async nodeTypes(): Promise<NodeType[] | undefined> {
    return this.api.schema.nodeTypes();
  }

  customFields(...query: Parameters<SchemaReader['customFields']>): Promise<LiveCustomField[]> {
    return this.api.schema.customFields(...query);
  }

  /** Kept as long as a schema, since `find` has the tenant count all its tasks. */
  async usualWorkflow(find: () => Promise<number | undefined>): Promise<number | undefined> {
    return this.workflows.read(await this.key(''), {}, find);
  }

  /** A change to one entity shows in others too, such as those that point at it. */
  forget(): void {
    this.lists.forget();
    this.schemas.forget();
  }

  /** A 404 means a wrong name, unless the tenant lists the entity: then it means a wrong route. */
  async explainNotFound(entity: string, notFound: SuppaError): Promise<SuppaError> {
    const names = (await unlessRefused(this.entities({ fresh: true })))?.map(({ name }) => name);
    if (names?.includes(entity)) {
      return new SuppaError(
        'bad_reply',
        `${notFound.message} Yet the tenant lists ${entity}.`,
        'Run `suppa verify-tenant` to see how this tenant differs from the documented platform.',
      );
    }
    return new SuppaError(
      'unknown_entity',
      `${this.tenant.alias} has no entity "${entity}".${nearestHint(entity, names ?? [])}`,
      'Find its exact name with search_entities or list_entities.',
    );
  }

  private async key(entity: string): Promise<string> {
    return `${this.tenant.origin} ${(await this.api.identify()).key} ${entity}`;
  }
}
