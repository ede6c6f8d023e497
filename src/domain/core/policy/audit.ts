import { toSuppaError, type ErrorCode } from '../../base/errors.js';
import type { AuditEntry, AuditLog } from '../../ports/audit-log.js';
import type { Clock } from '../../ports/clock.js';
import { idsNamedBy, type Write } from '../call/plan.js';
import type { StepOutcome, StepWatcher } from '../call/step-watcher.js';

type Caller = Pick<AuditEntry, 'tenant' | 'user' | 'operation'>;

type Finish = Awaited<ReturnType<AuditLog['begin']>>;

/** Writes one line for each step of a call, or one for the call if it is refused before any. */
export class Audit implements StepWatcher {
  private readonly finishes = new WeakMap<Write, Finish>();
  private hasBegun = false;

  constructor(
    private readonly log: AuditLog,
    private readonly clock: Clock,
    private readonly caller: () => Promise<Caller>,
  ) {}

  async intent(step: Write): Promise<void> {
    const action = step.kind === 'build' ? step.action : step.kind;
    this.finishes.set(
      step,
      await this.begin({ action, entity: step.entity, ids: idsNamedBy(step) }),
    );
    this.hasBegun = true;
  }

  async outcome(step: Write, outcome: StepOutcome): Promise<void> {
    const finish = this.finishes.get(step);
    if ('error' in outcome) await finish?.(outcome.error.code, idsNamedBy(step));
    else await finish?.('done', [...idsNamedBy(step), ...outcome.created.map(({ id }) => id)]);
  }

  /** For a check that runs before this watcher. A step that it stops gets its line all the same. */
  loggingRefusals(check: StepWatcher): StepWatcher {
    return {
      intent: async (step) => {
        try {
          await check.intent?.(step);
        } catch (error) {
          await this.intent(step);
          await this.outcome(step, { error: toSuppaError(error) });
          throw error;
        }
      },
    };
  }

  async refused(code: ErrorCode, entity: string | null, ids: number[]): Promise<void> {
    if (this.hasBegun) return;
    const finish = await this.begin({ action: 'call', entity, ids });
    await finish(code, ids);
  }

  private async begin(write: Pick<AuditEntry, 'action' | 'entity' | 'ids'>): Promise<Finish> {
    return this.log.begin({
      time: this.clock.now().toISOString(),
      ...(await this.caller()),
      ...write,
    });
  }
}
