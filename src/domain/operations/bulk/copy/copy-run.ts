import type { ReadContext } from '../../../core/call/call-context.js';
import type { Steps } from '../../../core/call/plan.js';
import type { Slot } from '../../../core/read/slots.js';
import { isEnum, targetOf } from '../../../platform/field-kinds.js';
import { inDependencyOrder } from './copy-order.js';
import type { Resolved } from './drafts.js';
import { LeftBehind, type Left } from './left-behind.js';
import type { Matches } from './matches.js';
import type { Source, SourceId, SourceTable } from './source.js';
import { TableCopy } from './table-copy.js';
import type { TableWriter } from './table-writer.js';

/** One walk over all the entities. */
export class CopyRun {
  readonly copies = new Map<string, TableCopy>();
  readonly left = new LeftBehind();
  /** No pass gets any further, so what is not made by now never will be. */
  private isStuck = false;

  constructor(
    private readonly context: ReadContext,
    private readonly source: Source,
    private readonly matches: Matches,
  ) {}

  async *steps(writerFor: (table: SourceTable) => TableWriter): Steps<void> {
    const parts = { context: this.context, left: this.left, resolve: this.resolve.bind(this) };
    for (const table of inDependencyOrder(this.source.tables))
      this.copies.set(
        table.entity,
        new TableCopy(table, await this.matches.of(table), writerFor(table), parts),
      );

    const copies = [...this.copies.values()];
    const work = (): number =>
      copies.reduce((sum, { todo, made }) => sum + todo.size - made.size, 0);
    while (copies.some(({ todo }) => todo.size > 0)) {
      const before = work();
      for (const copy of copies) yield* copy.pass();
      this.isStuck ||= work() === before;
    }
    for (const copy of copies) yield* copy.removeSurplus();
  }

  leftBehind(): Left[] {
    const unread = this.source.tables.flatMap((table) =>
      table.unread().map(({ field, reason }) => ({ entity: table.entity, field, reason })),
    );
    return [...this.source.skipped, ...unread, ...this.left.list()];
  }

  private async resolve(slot: Slot, link: SourceId): Promise<Resolved> {
    if (isEnum(slot.field))
      return (
        (await this.matches.enumId(slot, link)) ?? {
          reason: 'the enum lacks the value',
          example: String(link),
        }
      );

    const [entity, match] = [targetOf(slot.field) ?? '', await this.matches.behind(slot)];
    if (typeof match === 'string') return { reason: match };
    const copy = this.copies.get(entity);
    const id = copy?.made.get(link) ?? match.ids.get(link);
    if (id) return id;
    if (copy?.todo.has(link) && !this.isStuck) return 'pending';

    const example = match.names.get(link) ?? `id ${link}`;
    const fault = match.faults.get(link);
    if (fault !== undefined)
      return { reason: `its record of ${entity} cannot be matched: ${fault}`, example };
    if (id === undefined)
      return { reason: `the source does not list its record of ${entity}`, example };
    return match.selected.has(link)
      ? { reason: `its record of ${entity} could not be made`, example }
      : { reason: `${entity} has no such record here`, example };
  }
}
