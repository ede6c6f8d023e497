import { inBatches } from '../../base/batches.js';
import { hasCode, SuppaError, toSuppaError } from '../../base/errors.js';
import { idRanges } from '../../base/text/quote.js';
import type { PlanContext } from '../../core/call/call-context.js';
import type { Steps } from '../../core/call/plan.js';
import type { Row } from '../../ports/records-api.js';
import type { Write } from '../call/plan.js';
import { isAboutRow, type Refusal } from './refusals.js';
import type { UpdateStep } from './row-changes.js';

/** Past this, the fault is hardly in the rows. */
const MOST_REFUSED_IN_A_ROW = 100;

/** The writes of one batch: it goes on past a row that the tenant refuses, and counts every row. */
export class BatchRun {
  /** `row` is the number or the id that the caller knows it by. */
  readonly refused: Refusal[] = [];
  written = 0;
  /** The rows of requests that got no answer. */
  private readonly inDoubt: number[] = [];
  /** By entity, of the rows that it has made. */
  readonly newestIds = new Map<string, number>();
  private refusedInARow = 0;
  private lastWritten: number | undefined;

  constructor(
    private readonly context: PlanContext,
    private readonly total: number,
    /** What progress has counted to so far. */
    private readonly start = 0,
  ) {}

  /** Sends the rows in one step, and halves it until the refused ones stand alone. */
  async *send<Item extends { number: number }>(
    items: Item[],
    stepOf: (items: Item[]) => Write,
    afterRefusal?: (items: Item[]) => Promise<void>,
    afterWrite?: (items: Item[], created: Row[]) => void,
  ): Steps<void> {
    this.assertMayGoOn();
    try {
      const step = stepOf(items);
      const created = yield step;
      this.written += items.length;
      this.lastWritten = items.at(-1)?.number;
      const newest = this.newestIds.get(step.entity) ?? 0;
      this.newestIds.set(step.entity, Math.max(newest, ...created.map(({ id }) => id)));
      this.refusedInARow = 0;
      afterWrite?.(items, created);
      return;
    } catch (error) {
      if (hasCode(error, 'outcome_unknown'))
        this.inDoubt.push(...items.map(({ number }) => number));
      if (!isAboutRow(error)) throw error;
      if (items.length === 1) {
        this.refused.push({ row: items[0]?.number ?? 0, reason: error.message });
        this.refusedInARow += 1;
        return;
      }
    } finally {
      const done = this.start + this.written + this.refused.length;
      this.context.progress({ done, total: this.start + this.total, message: 'Writing rows' });
    }
    await afterRefusal?.(items);
    for (const half of inBatches(items, Math.ceil(items.length / 2)))
      yield* this.send(half, stepOf, afterRefusal, afterWrite);
  }

  /** Updates one row. `number` is what the caller knows it by. */
  update(number: number, step: UpdateStep): Steps<void> {
    return this.send([{ number }], () => step);
  }

  /**
   * The failure, with how far the batch got. `rejects` says where the refused rows are, and
   * `isInOrder` that the rows went out in the file's order.
   */
  stoppedBy(error: unknown, rejects?: string, isInOrder = false): SuppaError {
    if (this.context.isRehearsal) return toSuppaError(error);
    const { code, message, next } = toSuppaError(error);
    const refused = this.refused.length > 0 ? `, and ${this.refused.length} refused` : '';
    const saved = rejects === undefined ? '' : ` (see ${rejects})`;
    const last =
      isInOrder && this.lastWritten
        ? ` The last one written is row ${this.lastWritten} of the file.`
        : '';
    const doubted =
      this.inDoubt.length > 0
        ? ` In doubt: rows ${idRanges(this.inDoubt.toSorted((a, b) => a - b))}.`
        : '';
    return new SuppaError(
      code,
      `Stopped with ${this.written} of ${this.total} rows written${refused}${saved}.${last}${doubted} ${message}`,
      next,
      { cause: error },
    );
  }

  private assertMayGoOn(): void {
    if (this.refusedInARow < MOST_REFUSED_IN_A_ROW) return;
    const message = `The tenant refused ${MOST_REFUSED_IN_A_ROW} rows in a row. The last: ${this.refused.at(-1)?.reason ?? ''}`;
    throw new SuppaError('tenant_refused', message, 'Mend that cause first.');
  }
}
