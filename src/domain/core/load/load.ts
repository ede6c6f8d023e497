import { hasCode, invalidArgument, SuppaError } from '../../base/errors.js';
import { idOf } from '../../base/json.js';
import { targetOf } from '../../platform/field-kinds.js';
import type { HistoryContext, PlanContext } from '../call/call-context.js';
import { valueIn, type Slot } from '../read/slots.js';
import { deletedValuesRows } from '../read/values-table.js';
import { assertBatchFits } from '../settings/policy.js';
import { deletedAlong } from '../write/rules/entity-rules.js';
import { LeftBehind } from './left-behind.js';
import { Links } from './links.js';
import { inDependencyOrder } from './load-order.js';
import type { LoadOptions, Source, SourceTable } from './source.js';
import { TableSurvey } from './table-survey.js';
import { isDeleted, TargetRecords } from './target-records.js';

/** Records that come back, in the order in which they must. */
export type Restore = { entity: string; ids: number[] };

/** A tabular row that its record no longer has in the source. */
export type Surplus = { id: number; ownerId: number | undefined };

/** Of two loads into one entity the second waits, and then finds the rows of the first. */
export async function claimEntities(context: PlanContext, entities: string[]): Promise<void> {
  for (const entity of entities.toSorted()) await context.claim(entity, ['import']);
}

/** What loading a source would do. It reads the source once, and writes nothing. */
export class Load {
  /** Of the source's own tables, each after those that it points at. */
  readonly surveys: TableSurvey[] = [];
  readonly links: Links;
  readonly left = new LeftBehind();
  readonly restores: Restore[] = [];
  readonly surplus = new Map<TableSurvey, Surplus[]>();
  rowsRead = 0;
  private updates = 0;
  private readonly targets = new Map<string, TargetRecords>();
  /** By entity, why its rows cannot be matched. Nothing, once they have been. */
  private readonly prepared = new Map<string, string | undefined>();
  private readonly underWay = new Set<string>();

  private constructor(
    private readonly context: HistoryContext,
    readonly source: Source,
    private readonly options: LoadOptions,
  ) {
    this.links = new Links(context, source, (entity, isForKey) => this.prepare(entity, isForKey));
  }

  static async survey(
    context: HistoryContext,
    source: Source,
    options: LoadOptions,
  ): Promise<Load> {
    const keyed = source.tables.filter(({ keys, owner }) => keys.length > 0 || owner);
    await claimEntities(
      context,
      keyed.map(({ entity }) => entity),
    );
    const load = new Load(context, source, options);
    for (const { entity } of inDependencyOrder(source.tables)) await load.prepare(entity, true);
    for (const survey of load.surveys) await survey.finish();
    for (const survey of load.surveys) {
      load.restores.push(...(await load.restoresOf(survey)));
      await load.findSurplus(survey);
    }
    if (!options.isUnlimited) assertBatchFits(load.updates, context);
    return load;
  }

  /** A loaded entity is read in its turn, unless a key needs it sooner. */
  private async prepare(entity: string, isNeededNow: boolean): Promise<string | undefined> {
    const own = this.source.tables.find((table) => table.entity === entity);
    if (this.prepared.has(entity) || (own && !isNeededNow)) return this.prepared.get(entity);
    if (this.underWay.has(entity))
      throw invalidArgument(
        `The key of ${entity} leads back to ${entity}.`,
        `Give it a key without that relation in ${this.source.keyArgument ?? 'the source'}.`,
      );
    this.underWay.add(entity);
    if (own) await this.revive(await this.take(own));
    this.prepared.set(entity, own ? undefined : await this.lookUp(entity));
    return this.prepared.get(entity);
  }

  private async lookUp(entity: string): Promise<string | undefined> {
    try {
      const table = (await this.source.lookUp?.(entity)) ?? `the source has no ${entity}`;
      if (typeof table === 'string') return table;
      await this.take(table);
      return undefined;
    } catch (error) {
      if (!hasCode(error, 'forbidden', 'refused_by_policy', 'unknown_entity')) throw error;
      return `${entity} cannot be read: ${error.message}`;
    }
  }

  private async take(table: SourceTable): Promise<TableSurvey> {
    const { context, source, options, links, left } = this;
    const survey = new TableSurvey(table, this.targetFor(table.entity), {
      context,
      source,
      options,
      links,
      left,
      countUpdate: () =>
        (this.updates += 1) <= context.maxBatchWrites || options.isUnlimited === true,
      countRows: (rows) => this.countRows(rows),
      isLoaded: (owner, id) => this.isLoaded(owner, id),
    });
    await survey.take();
    links.read.add(table.entity);
    if (source.tables.includes(table)) this.surveys.push(survey);
    return survey;
  }

  private countRows(rows: number): void {
    this.context.progress({ done: (this.rowsRead += rows), message: 'Checking rows' });
    if (!this.context.signal?.aborted) return;
    const message = `Cancelled after checking ${this.rowsRead} rows. Nothing was written.`;
    throw new SuppaError('cancelled', message, 'Call again when ready.');
  }

  private targetFor(entity: string): TargetRecords {
    const target = this.targets.get(entity) ?? new TargetRecords(this.context, entity);
    this.targets.set(entity, target);
    return target;
  }

  private async restoresOf({ table: { entity }, restoring }: TableSurvey): Promise<Restore[]> {
    const ids = restoring.flatMap(({ id, problem }) => (problem ? [] : (id ?? [])));
    if (ids.length === 0) return [];
    // An exact source says itself which of a record's rows and pages come back.
    const along = this.source.isExact
      ? ((await deletedValuesRows(this.context, entity, ids)) ?? [])
      : await deletedAlong(this.context, entity, ids);
    return [{ entity, ids }, along].flat();
  }

  /** What comes back along with a record must be known before its own table is read. */
  private async revive(survey: TableSurvey): Promise<void> {
    for (const { entity, ids } of (await this.restoresOf(survey)).slice(1))
      for (const id of ids) this.targetFor(entity).revived.add(id);
  }

  private isLoaded({ field }: Slot, id: number | undefined): boolean {
    const owners = this.surveys.find(({ table }) => table.entity === targetOf(field));
    const state = owners?.matcher.taken.get(id ?? 0);
    return state !== undefined && state.action !== 'matched' && !state.problem;
  }

  private async findSurplus(survey: TableSurvey): Promise<void> {
    const { table, target, matcher } = survey;
    const { owner } = table;
    if (!owner || table.onlyAdds) return;
    const surplus: Surplus[] = [];
    for await (const page of target.scan([owner]))
      for (const line of page.filter((one) => !isDeleted(one) && !matcher.taken.has(one.id))) {
        const ownerId = idOf(valueIn(line, owner));
        if (this.isLoaded(owner, ownerId)) surplus.push({ id: line.id, ownerId });
      }
    this.surplus.set(survey, surplus);
  }
}
