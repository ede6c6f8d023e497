import { textAt, type Json } from '../../base/json.js';
import { isEnum, isToMany, targetOf } from '../../platform/field-kinds.js';
import { withMentions } from '../../platform/mention-links.js';
import { oncePerCall, type ReadContext } from '../call/call-context.js';
import { enumValues } from '../read/enum-values.js';
import type { Slot } from '../read/slots.js';
import {
  draftOf,
  linksIn,
  relink,
  rowBehind,
  standInFor,
  type Draft,
  type ReadDraft,
  type Resolve,
} from './drafts.js';
import { nameOf } from './left-behind.js';
import type { Link, RowState, Source, SourceId, SourceRow, SourceTable } from './source.js';

const enumIds = oncePerCall(async (context, group: string) => {
  const rows = await enumValues(context, group);
  return new Map(rows.map((row) => [textAt(row, 'value') ?? '', row.id]));
});

/** Surveys an entity that a link needs now. Gives why its rows cannot be matched, if that is so. */
type Prepare = (entity: string, isForKey: boolean) => Promise<string | undefined>;

/** The state of every row of a load, and through it the record that each link stands for. */
export class Links {
  /** The entities whose rows have all been read. */
  readonly read = new Set<string>();
  private readonly states = new Map<string, Map<SourceId, RowState>>();
  private readonly byNumber: RowState[] = [];

  constructor(
    private readonly context: ReadContext,
    private readonly source: Source,
    private readonly prepare: Prepare,
  ) {}

  stateOf(entity: string, sourceId: SourceId): RowState {
    if (!this.source.holdsRecords) {
      const number = Number(sourceId);
      return (this.byNumber[number] ??= {
        number,
        entity,
        sourceId,
        action: undefined,
        id: undefined,
      });
    }
    const states = this.states.get(entity) ?? new Map<SourceId, RowState>();
    const number = Math.max(this.byNumber.length, 1);
    const state = states.get(sourceId) ?? {
      number,
      entity,
      sourceId,
      action: undefined,
      id: undefined,
    };
    this.states.set(entity, states.set(sourceId, state));
    return (this.byNumber[state.number] = state);
  }

  numbered(number: number): RowState {
    const state = this.byNumber[number];
    if (!state) throw new TypeError(`A load has no row ${number}.`);
    return state;
  }

  async draftOf(table: SourceTable, row: SourceRow): Promise<ReadDraft> {
    const [{ values }, lost, partial] = [row, row.lost ?? [], new Array<Slot>()];
    for (const [slot, links] of row.links ?? []) {
      const all = links.length === 0 ? [] : await this.idsFor(table, slot, links);
      const found = all.filter((one) => typeof one === 'number').map((id) => ({ id }));
      const missing = all.find((one) => typeof one === 'object');
      if (missing) lost.push({ field: slot.name, ...missing });
      if (missing && isToMany(slot.field)) partial.push(slot);
      if (isToMany(slot.field)) values.set(slot, found);
      else if (!missing) values.set(slot, found[0] ?? null);
    }
    for (const slot of row.mentions ?? [])
      values.set(slot, await this.withOwnMentions(values.get(slot) ?? null));
    const { state, awaited } = draftOf(this.stateOf(table.entity, row.id), values);
    return relink({ state, values, awaited, row, lost, partial }, this.resolve);
  }

  /** Whether the row belongs to a record that is not loaded. */
  isOnlyMatched(owner: Slot, row: SourceRow): boolean {
    const [link] = row.links?.get(owner) ?? [];
    if (typeof link === 'object') return false;
    return (
      link === undefined || this.stateOf(targetOf(owner.field) ?? '', link).action === 'matched'
    );
  }

  awaitsUnread({ awaited, values }: Draft): boolean {
    return awaited
      .flatMap((slot) => linksIn(values.get(slot)))
      .flatMap((id) => rowBehind(id) ?? [])
      .some((row) => this.numbered(row).action === undefined);
  }

  readonly resolve: Resolve = (row) => {
    const state = this.numbered(row);
    const { entity, id, action, problem } = state;
    if (id !== undefined) return id;
    if (action === 'create' || (action === undefined && !this.read.has(entity))) return undefined;
    const reason = problem
      ? `its record of ${entity} is left behind`
      : action
        ? `${entity} has no such record here`
        : `the source does not list its record of ${entity}`;
    return { reason, example: nameOf(state) };
  };

  private async idsFor(
    table: SourceTable,
    slot: Slot,
    given: Link[],
  ): Promise<ReturnType<Resolve>[]> {
    const own = given.filter((link) => typeof link !== 'object');
    const ids = own.length === 0 ? [] : await this.idsOfRows(table, slot, own);
    const known = given.filter((link) => typeof link === 'object');
    return [...known.map((link) => ('id' in link ? link.id : link)), ...ids];
  }

  private async withOwnMentions(value: Json): Promise<Json> {
    const hasUsers = (await this.prepare('Users', true)) === undefined;
    return withMentions(value, (id) => (hasUsers ? this.stateOf('Users', id).id : undefined));
  }

  private async idsOfRows(
    table: SourceTable,
    slot: Slot,
    links: SourceId[],
  ): Promise<ReturnType<Resolve>[]> {
    const { field } = slot;
    if (isEnum(field)) {
      const ids = await enumIds(this.context, field.subType ?? field.relationTarget ?? '');
      return links
        .map(String)
        .map(
          (value) =>
            ids.get(value) ??
            ids.get(value.trim()) ?? { reason: 'the enum lacks the value', example: value },
        );
    }
    const entity = targetOf(field) ?? '';
    const isForKey = slot === table.owner || table.keys.some((key) => key.includes(slot));
    const reason = await this.prepare(entity, isForKey);
    if (reason !== undefined) return [{ reason }];
    return links.map((link) => {
      const state = this.stateOf(entity, link);
      state.isPointedAt = true;
      return standInFor(state);
    });
  }
}
