import { valuesTableOf } from '../../platform/field-kinds.js';
import type { EntitySchema, EntitySummary, LiveCustomField } from '../../ports/schema-api.js';
import { Schemas, type Freshness } from '../schemas/schemas.js';
import { isShared, type EntityLists } from './entity-lists.js';

/** The schemas without the entities that the lists hide. */
export class VisibleSchemas extends Schemas {
  constructor(
    private readonly entityLists: EntityLists,
    ...source: ConstructorParameters<typeof Schemas>
  ) {
    super(...source);
  }

  override async entities(freshness?: Freshness): Promise<EntitySummary[]> {
    return this.visibleAmong(await this.entityLists.schemas.entities(freshness));
  }

  override async tabularParts(entity: string): Promise<EntitySummary[]> {
    return this.visibleAmong(await super.tabularParts(entity));
  }

  override async hidesPartsOf(entity: string): Promise<boolean> {
    await this.of(entity);
    const all = await this.entityLists.schemas.tabularParts(entity);
    return (await this.visibleAmong(all)).length < all.length;
  }

  private async visibleAmong(all: EntitySummary[]): Promise<EntitySummary[]> {
    const reasons = await Promise.all(all.map(({ name }) => this.entityLists.whyHidden(name)));
    return all.filter((_entity, at) => reasons[at] === undefined);
  }

  override async of(entity: string, freshness?: Freshness): Promise<EntitySchema> {
    await this.entityLists.assertVisible(entity, isShared(entity));
    return super.of(entity, freshness);
  }

  override async customFields(
    ...query: Parameters<Schemas['customFields']>
  ): Promise<LiveCustomField[]> {
    await this.entityLists.assertVisible(valuesTableOf(query[0]));
    return super.customFields(...query);
  }

  override forget(): void {
    this.entityLists.schemas.forget();
    super.forget();
  }
}
