import { unlessRefused } from '../../base/errors.js';
import { includesName, isSameName } from '../../base/text/names.js';
import { AUTOMATION_RUN_DATA, AUTOMATION_RUNS, LINKS, SETS } from '../../platform/entity-names.js';
import { valuesTableOf } from '../../platform/field-kinds.js';
import type { Filter } from '../../platform/filters.js';
import type { RecordReader } from '../../ports/records-api.js';
import type { EntitySummary } from '../../ports/schema-api.js';
import type { Schemas } from '../schemas/schemas.js';
import { refusal, type Policy } from '../settings/policy.js';
import { HiddenFields } from './hidden-fields.js';
import { ownerFilter, RowOwners } from './owned-rows.js';

/** Owners that no schema shows. */
const OWNERS = new Map([
  ['pageblocks', 'Pages'],
  ['pages', 'Docs'],
  [AUTOMATION_RUN_DATA.toLowerCase(), AUTOMATION_RUNS],
]);

/** Tables of the platform that the fields of every entity lead into. */
const SHARED = ['Enums', 'Files', SETS, LINKS];

/** A task means little without these, so an allow list that names `Tasks` lets them be read. */
export const TASK_VOCABULARY = ['StageWorkflows', 'TasksTypes'];

/** Relations of Tasks whose rows belong to a task. Only a tenant's schema says where they lead. */
const TASK_PARTS = ['checklists', 'approves', 'timeTracking'];

export const isShared = (entity: string): boolean => includesName(SHARED, entity);

/** Judges entities by the allow and deny lists. A part of an entity goes with its owner. */
export class EntityLists {
  readonly owners: RowOwners;
  readonly fields: HiddenFields;
  private ownerFilters: Promise<Filter[]> | undefined;
  constructor(
    private readonly policy: Pick<Policy, 'allowedEntities' | 'deniedEntities' | 'deniedFields'>,
    /** Not the guarded ones: the judge has to see what it hides. */
    readonly schemas: Schemas,
    records: RecordReader,
  ) {
    this.owners = new RowOwners(schemas, records);
    this.fields = new HiddenFields(policy.deniedFields, schemas);
  }

  get hidesAny(): boolean {
    return (
      this.policy.allowedEntities !== undefined ||
      this.policy.deniedEntities.length > 0 ||
      this.fields.hidesAny
    );
  }

  /** The entity, then its owner, then the owner of that. */
  async lineOf(entity: string): Promise<string[]> {
    const line: string[] = [];
    let next: string | undefined = entity;
    while (next !== undefined && !includesName(line, next)) {
      line.push(next);
      next = await this.ownerOf(next);
    }
    return line;
  }

  /** Why the entity is out of reach. The allow list need not name one that only `supports`. */
  async whyHidden(entity: string, supports = false): Promise<string | undefined> {
    const { deniedEntities } = this.policy;
    if (includesName(deniedEntities, entity)) return `SUPPA_DENIED_ENTITIES hides ${entity}`;
    const line = this.hidesAny ? await this.lineOf(entity) : [];
    const denied = line.find((name) => includesName(deniedEntities, name));
    if (denied !== undefined)
      return `SUPPA_DENIED_ENTITIES hides ${denied}, to which ${entity} belongs`;
    const readers = includesName(TASK_VOCABULARY, entity) ? [...line, 'Tasks'] : line;
    return supports || this.allows(readers)
      ? undefined
      : `SUPPA_ALLOWED_ENTITIES does not include ${entity}`;
  }

  /** Why a field is out of reach. An automation's run keeps whole records in its json fields, and does not say whose. */
  async whyWithheld(entity: string, name: string): Promise<string | undefined> {
    if (await this.fields.hides(entity, name))
      return `SUPPA_DENIED_FIELDS hides ${entity}.${name}.`;
    if (this.policy.deniedEntities.length === 0 && !this.fields.hidesAny) return undefined;
    if (!includesName([AUTOMATION_RUNS, AUTOMATION_RUN_DATA], entity)) return undefined;
    return (await this.schemas.field(entity, name))?.type === 'json'
      ? `SUPPA_DENIED_${this.fields.hidesAny ? 'FIELDS' : 'ENTITIES'} hides ${entity}.${name}, which can hold a copy of any record.`
      : undefined;
  }

  async assertNotWithheld(entity: string, name: string): Promise<void> {
    const why = await this.whyWithheld(entity, name);
    if (why !== undefined) throw refusal(why);
  }

  async assertWritable(entity: string): Promise<void> {
    await this.assertVisible(entity);
    if (this.fields.hidesAny && includesName(['Entities', 'Fields'], entity))
      throw refusal(
        `With SUPPA_DENIED_FIELDS set, ${entity} can only be read: a write could rename a hidden field.`,
      );
    if (includesName(TASK_VOCABULARY, entity) && !this.allows([entity]))
      throw refusal(`SUPPA_ALLOWED_ENTITIES does not include ${entity}, so it can only be read.`);
  }

  async assertVisible(entity: string, supports = false): Promise<void> {
    const why = await this.whyHidden(entity, supports);
    if (why !== undefined) throw refusal(`${why}.`);
  }

  /** Filters that leave out the forms and enum values of hidden entities. */
  ofVisibleOwners(): Promise<Filter[]> {
    return (this.ownerFilters ??= this.findOwnerFilters());
  }

  private async findOwnerFilters(): Promise<Filter[]> {
    // Fresh, since a hidden entity that is newer than the cache may have forms already.
    const names = (await this.schemas.entities({ fresh: true })).map(({ name }) => name);
    const reasons = await Promise.all(names.map((name) => this.whyHidden(name)));
    const visible = names.filter((_name, at) => reasons[at] === undefined);
    const hidden = names.filter((_name, at) => reasons[at] !== undefined);
    if (this.policy.allowedEntities) return [ownerFilter('in', visible)];
    return hidden.length > 0 ? [ownerFilter('not in', hidden)] : [];
  }

  private allows(names: string[]): boolean {
    const { allowedEntities } = this.policy;
    return !allowedEntities || names.some((name) => includesName(allowedEntities, name));
  }

  private async taskOwning(entity: string): Promise<string | undefined> {
    const fields = (await unlessRefused(this.schemas.of('Tasks')))?.fields ?? [];
    const parts = fields.flatMap(({ name, relationTarget = '' }) =>
      TASK_PARTS.includes(name) ? relationTarget : [],
    );
    return includesName(parts, entity) ? 'Tasks' : undefined;
  }

  private async ownerOf(entity: string): Promise<string | undefined> {
    const find = (entities: EntitySummary[]): EntitySummary | undefined =>
      entities.find(({ name }) => isSameName(name, entity));
    const ownerIn = (entities: EntitySummary[]): string | undefined =>
      find(entities)?.parent ??
      entities.find(({ name }) =>
        includesName([valuesTableOf(name), this.schemas.commentsName(name)], entity),
      )?.name;
    const cached = await this.schemas.entities();
    const owner =
      OWNERS.get(entity.toLowerCase()) ?? ownerIn(cached) ?? (await this.taskOwning(entity));
    // A part that is newer than the cache must not pass for an entity of its own.
    return owner !== undefined || find(cached)
      ? owner
      : ownerIn(await this.schemas.entities({ fresh: true }));
  }
}
