import { valuesTableOf } from '../../platform/field-kinds.js';
import type {
  EntitySchema,
  EntitySummary,
  FieldSchema,
  LiveCustomField,
} from '../../ports/schema-api.js';
import { Schemas, type Freshness } from '../schemas/schemas.js';
import { isShared, type EntityLists } from './entity-lists.js';

/** The schemas without the entities and fields that the lists hide. */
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
    const { fields: hidden } = this.entityLists;
    await hidden.assertKnown();
    const schema = await super.of(entity, freshness);
    if (!hidden.hidesAny) return schema;
    const hasTitle = !(await hidden.hides(entity, schema.titleField ?? ''));
    const fields = await Promise.all(schema.fields.map((field) => this.shown(entity, field)));
    return {
      ...schema,
      titleField: hasTitle ? schema.titleField : undefined,
      fields: fields.flat(),
    };
  }

  override async field(entity: string, name: string): Promise<FieldSchema | undefined> {
    if (await this.hides(entity, name)) await this.entityLists.assertNotWithheld(entity, name);
    return super.field(entity, name);
  }

  override async hides(entity: string, name?: string): Promise<boolean> {
    const { fields } = this.entityLists;
    return name === undefined ? fields.areIn(entity) : fields.hides(entity, name);
  }

  /** The field, without the name of a hidden title of its records, or nothing. */
  private async shown(entity: string, field: FieldSchema): Promise<FieldSchema[]> {
    if (await this.hides(entity, field.name)) return [];
    const { targetTitleField: title, relationTarget = '' } = field;
    return [
      title !== undefined && (await this.hides(relationTarget, title))
        ? { ...field, targetTitleField: undefined }
        : field,
    ];
  }

  override async customFields(
    ...query: Parameters<Schemas['customFields']>
  ): Promise<LiveCustomField[]> {
    await this.entityLists.assertVisible(valuesTableOf(query[0]));
    const all = await super.customFields(...query);
    const hidden = await Promise.all(all.map(({ field }) => this.hides(query[0], field.name)));
    return all.filter((_field, at) => !hidden[at]);
  }

  override forget(): void {
    this.entityLists.schemas.forget();
    super.forget();
  }
}
