import { hasCode, invalidArgument } from '../../../base/errors.js';
import { idOf, textAt, type Json } from '../../../base/json.js';
import { clip } from '../../../base/text/quote.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { enumValues } from '../../../core/read/enum-values.js';
import { scanRows } from '../../../core/read/scan.js';
import { slotProjection, valueIn, type Slot } from '../../../core/read/slots.js';
import { inLanguage } from '../../../core/read/titles.js';
import { isEnum, targetOf } from '../../../platform/field-kinds.js';
import { draftOf, type Draft, type Resolved } from './drafts.js';
import { IdenticalRows } from './identical-rows.js';
import { keyOf } from './keys.js';
import { ABSENT, Pairing } from './pairing.js';
import {
  goesByValues,
  type Source,
  type SourceId,
  type SourceRow,
  type SourceTable,
} from './source.js';

/** How the rows of one entity stand in the target, before any write. */
export interface Match extends Pick<Pairing, 'ids' | 'faults'> {
  /** The rows to copy. */
  selected: Set<SourceId>;
  /** The keys, in words, of rows that are neither in the target nor copied. */
  names: Map<SourceId, string>;
  /** The target's tabular rows that their record no longer has in the source. */
  surplus: number[];
  /** Tabular rows that are identical to their pair only for as long as a link of theirs has no record. */
  provisional?: Set<SourceId>;
}

const NO_RECORD = 'it has no record here';

const noMatchFor = ({ name }: Slot): string => `its ${name} has no match`;

export function nameOf({ keys }: SourceTable, row: SourceRow, language: string): string {
  const words = keys.flatMap((slot) => inLanguage(row.values.get(slot), language) ?? []).join(', ');
  return words === '' || words === row.id ? `id ${row.id}` : `${clip(words, 60)} (id ${row.id})`;
}

/**
 * Matches an entity when it is first needed, from the keys of both sides. All rows count, whatever
 * the filter: a key that two rows share says nothing about either.
 */
export class Matches {
  private readonly known = new Map<string, Match | string>();
  private readonly enums = new Map<Slot, Map<string, number>>();
  private readonly underWay = new Set<string>();

  constructor(
    private readonly context: ReadContext,
    private readonly source: Source,
  ) {}

  async of(table: SourceTable): Promise<Match> {
    const known = this.known.get(table.entity);
    if (typeof known === 'object') return known;
    if (this.underWay.has(table.entity))
      throw invalidArgument(
        `The key of ${table.entity} leads back to ${table.entity}.`,
        'Give it a key without that relation in key_fields_json.',
      );
    this.underWay.add(table.entity);
    const match = await this.match(table).finally(() => this.underWay.delete(table.entity));
    this.known.set(table.entity, match);
    return match;
  }

  /** That of the entity which a relation points at, or why there is none. */
  async behind({ field }: Slot): Promise<Match | string> {
    const entity = targetOf(field) ?? '';
    const copied = this.source.tables.find((table) => table.entity === entity);
    const match =
      this.known.get(entity) ?? (await (copied ? this.of(copied) : this.lookUp(entity)));
    this.known.set(entity, match);
    return match;
  }

  async enumId(slot: Slot, value: SourceId): Promise<number | undefined> {
    let ids = this.enums.get(slot);
    if (!ids) {
      const rows = await enumValues(
        this.context,
        slot.field.subType ?? slot.field.relationTarget ?? '',
      );
      ids = new Map(rows.map((row) => [textAt(row, 'value') ?? '', row.id]));
      this.enums.set(slot, ids);
    }
    return ids.get(String(value)) ?? ids.get(String(value).trim());
  }

  private async lookUp(entity: string): Promise<Match | string> {
    try {
      const table = await this.source.lookUp(entity);
      return typeof table === 'string' ? table : await this.of(table);
    } catch (error) {
      if (!hasCode(error, 'forbidden', 'refused_by_policy', 'unknown_entity')) throw error;
      return `${entity} cannot be read: ${error.message}`;
    }
  }

  private async match(table: SourceTable): Promise<Match> {
    if (table.owner && goesByValues(table)) return this.matchByValues(table, table.owner);
    const pairing = new Pairing();
    const ownerOf = await this.readTarget(table, pairing);
    const isAskedFor = await this.selector(table);
    const [selected, names] = [new Set<SourceId>(), new Map<SourceId, string>()];
    let done = 0;
    for await (const rows of table.keyRows()) {
      for (const row of rows) {
        await this.pair(table, row, pairing);
        if (isAskedFor(row)) selected.add(row.id);
        else if (!pairing.ids.get(row.id))
          names.set(row.id, nameOf(table, row, this.context.language));
      }
      this.context.progress({ done: (done += rows.length), message: `Matching ${table.entity}` });
    }
    pairing.settleTranslations();
    const { ids, faults } = pairing;
    const match = { ids, faults, selected, names };
    return { ...match, surplus: await this.surplusOf(table, match, ownerOf) };
  }

  private async matchByValues(table: SourceTable, owner: Slot): Promise<Match> {
    const isAskedFor = await this.selector(table);
    // A link that leads back to these rows cannot be told before they are paired.
    const slots = table.slots.filter(({ field }) => !this.underWay.has(targetOf(field) ?? ''));
    const targets = new IdenticalRows(owner, await this.defaultLinks(slots));
    const ownerOf = new Map<number, number>();
    const fields = await slotProjection(this.context, slots);
    for await (const rows of scanRows(this.context, table.entity, { fields }))
      for (const row of rows) {
        targets.add(row);
        ownerOf.set(row.id, idOf(valueIn(row, owner)) ?? ABSENT);
      }

    const pairing = new Pairing();
    const [selected, incomplete] = [new Set<SourceId>(), new Array<Draft>()];
    let done = 0;
    for await (const rows of table.rows()) {
      for (const row of rows) {
        if (isAskedFor(row)) selected.add(row.id);
        const [link] = row.links.get(owner) ?? [];
        const ownerHere = link === undefined ? undefined : await this.idHere(owner, link);
        if (ownerHere === undefined) pairing.refuse([row.id], noMatchFor(owner));
        else if (ownerHere === ABSENT) pairing.ids.set(row.id, ABSENT);
        else {
          const draft = await this.draftByNow(row, slots);
          if (draft.lost.some(({ reason }) => reason === NO_RECORD)) incomplete.push(draft);
          else pairing.ids.set(row.id, targets.take(draft));
        }
      }
      this.context.progress({ done: (done += rows.length), message: `Matching ${table.entity}` });
    }
    // These go last, since a row whose link is really empty has the better claim.
    for (const draft of incomplete) pairing.ids.set(draft.row.id, targets.take(draft));
    const provisional = new Set(incomplete.map(({ row }) => row.id));
    const { ids, faults } = pairing;
    const match = { ids, faults, selected, provisional, names: new Map<SourceId, string>() };
    return { ...match, surplus: await this.surplusOf(table, match, ownerOf) };
  }

  /** The row as it would be written if the run made no record. */
  private draftByNow(row: SourceRow, slots: Slot[]): Promise<Draft> {
    const links = new Map([...row.links].filter(([slot]) => slots.includes(slot)));
    return draftOf({ ...row, links }, 0, async (slot, link): Promise<Resolved> => {
      const id = (await this.idHere(slot, link)) ?? ABSENT;
      return id === ABSENT ? { reason: NO_RECORD } : id;
    });
  }

  private async defaultLinks(slots: Slot[]): Promise<Map<Slot, number | undefined>> {
    const ids = new Map<Slot, number | undefined>();
    for (const slot of slots) {
      const given = slot.field.definition.default;
      const isNamed = isEnum(slot.field) && typeof given === 'string';
      ids.set(slot, isNamed ? await this.enumId(slot, given) : (idOf(given) ?? undefined));
    }
    return ids;
  }

  /** Gives the owner of each tabular row. */
  private async readTarget(table: SourceTable, pairing: Pairing): Promise<Map<number, number>> {
    const ownerOf = new Map<number, number>();
    if (table.lacksKey) return ownerOf;
    const fields = await slotProjection(this.context, table.keys);
    for await (const rows of scanRows(this.context, table.entity, { fields }))
      for (const row of rows) {
        const key = keyOf(table.keys, (slot) => valueIn(row, slot));
        if (key) pairing.addTarget(row.id, key);
        if (table.owner) ownerOf.set(row.id, idOf(valueIn(row, table.owner)) ?? ABSENT);
      }
    return ownerOf;
  }

  private async selector(table: SourceTable): Promise<(row: SourceRow) => boolean> {
    if (!this.source.tables.includes(table)) return () => false;
    const { owner } = table;
    if (owner) {
      const owners = await this.behind(owner);
      return ({ links }) =>
        typeof owners === 'object' &&
        (links.get(owner) ?? []).some((id) => owners.selected.has(id));
    }
    const selection = await table.selection?.();
    return ({ id }) => selection?.has(id) ?? true;
  }

  private async pair(table: SourceTable, row: SourceRow, pairing: Pairing): Promise<void> {
    const values = new Map(row.values);
    for (const [slot, [link]] of row.links) {
      const part = link === undefined ? null : await this.keyPart(slot, link);
      if (part === undefined) {
        pairing.refuse([row.id], noMatchFor(slot));
        return;
      }
      values.set(slot, part);
    }
    const key = keyOf(table.keys, (slot) => values.get(slot) ?? null);
    if (key) pairing.addSource(row.id, key);
    else pairing.refuse([row.id], 'its key is empty');
  }

  private async idHere(slot: Slot, link: SourceId): Promise<number | undefined> {
    if (isEnum(slot.field)) return this.enumId(slot, link);
    const match = await this.behind(slot);
    return typeof match === 'string' ? undefined : match.ids.get(link);
  }

  private async keyPart(slot: Slot, link: SourceId): Promise<Json | undefined> {
    const id = await this.idHere(slot, link);
    return id === undefined ? undefined : id === ABSENT ? `new ${link}` : { id };
  }

  private async surplusOf(
    { owner }: SourceTable,
    { ids, faults, selected }: Omit<Match, 'surplus'>,
    ownerOf: Map<number, number>,
  ): Promise<number[]> {
    const owners = owner && (await this.behind(owner));
    if (!owner || typeof owners !== 'object') return [];
    // Under a key of the caller's, an unmatched row may be the twin of one that could not be told apart.
    const isInDoubt = [...faults].some(
      ([id, why]) => selected.has(id) && why !== noMatchFor(owner),
    );
    if (isInDoubt) return [];
    const copied = new Set([...owners.selected].map((id) => owners.ids.get(id)));
    copied.delete(ABSENT);
    const kept = new Set(ids.values());
    return [...ownerOf].flatMap(([id, of]) => (copied.has(of) && !kept.has(id) ? id : []));
  }
}
