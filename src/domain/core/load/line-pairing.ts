import { idOf, isBlank } from '../../base/json.js';
import { targetOf } from '../../platform/field-kinds.js';
import type { Row } from '../../ports/records-api.js';
import { valueIn, type Slot } from '../read/slots.js';
import { changesFor, type Draft, type Pair, type ReadDraft } from './drafts.js';
import type { SourceTable } from './source.js';
import { isDeleted, type TargetRecords } from './target-records.js';

/** A record with more changed lines than this has been rewritten, and comparing each with each would take minutes. */
const MOST_COMPARISONS = 1_000_000;

/** These say what a line is about. Its numbers, dates and flags say how much or when. */
const namesLine = ({ field }: Slot): boolean =>
  targetOf(field) !== undefined || ['text', 'multi-language', 'uuid'].includes(field.type);

/** A line that waits, and the target's line that the one above it was paired with. */
type Waiting = { draft: ReadDraft; after: number };

/** Pairs tabular rows that have no key with the lines of their record, so that a line keeps what only the target has on it. */
export class LinePairing {
  /** By the id of their record, the lines that are still free, in their order. */
  private lines: Promise<Map<number | undefined, Row[]>> | undefined;
  private readonly waiting = new Map<Row[], Waiting[]>();
  private readonly lastPaired = new Map<Row[], number>();

  constructor(
    private readonly table: SourceTable,
    private readonly owner: Slot,
    private readonly target: TargetRecords,
  ) {}

  /** Nothing, for a row that differs from every line, and so must wait for those that do not. */
  async match(draft: ReadDraft): Promise<Pair[]> {
    const free = (await (this.lines ??= this.read())).get(idOf(draft.values.get(this.owner)));
    if (!free) return [[draft, undefined]];
    const { onlyAdds = false } = this.table;
    const isWhole = onlyAdds || draft.lost.length === 0;
    const at = free.findIndex((line) => isWhole && this.differences(draft, line).length === 0);
    const [line] = at === -1 ? [] : free.splice(at, 1);
    if (onlyAdds) return [[draft, line]];
    if (line) this.lastPaired.set(free, line.id);
    else {
      const waiting = { draft, after: this.lastPaired.get(free) ?? 0 };
      if (!this.waiting.get(free)?.push(waiting)) this.waiting.set(free, [waiting]);
    }
    return line ? [[draft, line]] : [];
  }

  /** The closest pairs are made first. Of equally close lines, a row takes the next one in order. */
  rest(isTaken: (id: number) => boolean): Pair[] {
    return [...this.waiting].flatMap(([lines, rows]) => {
      const free = rows.length * lines.length > MOST_COMPARISONS ? [] : lines;
      const options = rows
        .flatMap(({ draft, after }) =>
          free
            .filter((line) => !isTaken(line.id))
            .map((line) => ({
              draft,
              line,
              cost: this.cost(draft, line),
              isAbove: line.id < after,
            }))
            .filter(({ cost }) => cost < Infinity),
        )
        .sort((a, b) => a.cost - b.cost || Number(a.isAbove) - Number(b.isAbove));
      const [paired, used] = [new Map<ReadDraft, Row>(), new Set<Row>()];
      for (const { draft, line } of options) {
        if (paired.has(draft) || used.has(line)) continue;
        paired.set(draft, line);
        used.add(line);
      }
      return rows.map(({ draft }): Pair => [draft, paired.get(draft)]);
    });
  }

  private differences(draft: Draft, line: Row): Slot[] {
    return [...changesFor(draft, line).keys()];
  }

  /** A row is an edit of a line if it names the same things, differs in one value, or agrees in most. */
  private cost(draft: Draft, line: Row): number {
    const differing = this.differences(draft, line);
    const agreeing = [...draft.values].flatMap(([slot, value]) =>
      slot === this.owner || isBlank(value) || differing.includes(slot) ? [] : slot,
    );
    const renamed = differing.filter(namesLine).length;
    const isEdit =
      (renamed === 0 && agreeing.some(namesLine)) ||
      differing.length <= Math.max(agreeing.length, renamed > 0 ? 0 : 1);
    return isEdit ? differing.length + renamed * draft.values.size : Infinity;
  }

  private async read(): Promise<Map<number | undefined, Row[]>> {
    const lines = new Map<number | undefined, Row[]>();
    for await (const page of this.target.scan(this.table.slots))
      for (const line of page.filter((one) => !isDeleted(one))) {
        const owner = idOf(valueIn(line, this.owner));
        if (!lines.get(owner)?.push(line)) lines.set(owner, [line]);
      }
    return lines;
  }
}
