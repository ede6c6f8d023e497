import { stringify } from 'safe-stable-stringify';
import { messageOf } from '../../base/errors.js';
import { digestOf } from '../../base/text/digest.js';
import { POSTPONED, type Person } from '../../ports/person.js';
import type { Answer } from '../call/answer.js';
import type { Job } from '../jobs/job-format.js';
import type { JobKeeper } from '../jobs/job-keeper.js';
import { runningJobs } from '../jobs/running-jobs.js';
import type { CallOptions, CallParts, JobOptions } from './open-call.js';

function unlessPostponed(error: unknown): undefined {
  if (error !== POSTPONED) throw error;
}

/** A call that goes on as a job if it takes too long. Until then it is its caller's, as any other. */
export class LongCall {
  /** What the call itself runs with. */
  readonly options: CallOptions;
  private readonly cancelled = new AbortController();
  private readonly gone = new AbortController();
  /** Aborts when the call no longer follows its caller's signals. */
  private readonly unlinked = new AbortController();
  private readonly job: Job;
  private keeper: JobKeeper | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private deadline: number;
  private onTime = (): void => undefined;
  private isPostponed = false;

  constructor(
    private readonly parts: CallParts,
    operation: string,
    private readonly args: Record<string, unknown>,
    private readonly caller: CallOptions,
    private readonly timing: JobOptions,
  ) {
    this.job = { operation, call: '', origin: timing.origin, beat: 0 };
    this.deadline = performance.now() + timing.seconds * 1000;
    this.link(caller.signal, this.cancelled);
    this.link(caller.callerGone, this.gone);
    this.options = {
      ...caller,
      signal: this.cancelled.signal,
      callerGone: this.gone.signal,
      person: caller.person && this.personFor(caller.person),
      onProgress: (progress) => {
        this.job.progress = progress;
        if (!this.keeper) caller.onProgress?.(progress);
      },
      onWriting: async (changeId) => {
        this.job.writing = { changeId };
        await this.keeper?.beforeFirstWrite();
      },
    };
  }

  async race(work: Promise<Answer>): Promise<Answer> {
    const isLate = new Promise<undefined>((resolve) => (this.onTime = () => resolve(undefined)));
    this.startClock();
    try {
      return (await Promise.race([work, isLate])) ?? (await this.detach(work)) ?? (await work);
    } finally {
      clearTimeout(this.timer);
      this.unlinked.abort(null);
    }
  }

  private link(from: AbortSignal | undefined, to: AbortController): void {
    if (from?.aborted) to.abort(from.reason);
    from?.addEventListener('abort', () => to.abort(from.reason), { signal: this.unlinked.signal });
  }

  private startClock(): void {
    this.timer = setTimeout(this.onTime, Math.max(0, this.deadline - performance.now()));
  }

  /** Nothing, where nobody could fetch a job's answer, and the call is better waited for. */
  private async detach(work: Promise<Answer>): Promise<Answer | undefined> {
    // Its question is about to go out, and it will write nothing before it is repeated.
    if (this.isPostponed) this.cancelled.abort();
    if (this.cancelled.signal.aborted || this.gone.signal.aborted) return undefined;
    const { locks, clock, logger, settings: policy } = this.parts;
    const previews = { ...this.parts.previews, locks, clock };
    const [{ JobKeeper, runningAnswer }, { KeptJob }, { newJobId }] = await Promise.all([
      import('../jobs/job-keeper.js'),
      import('../jobs/kept-job.js'),
      import('../jobs/job-format.js'),
    ]);
    const id = newJobId(clock.now());
    const kept = await KeptJob.of({ previews, token: this.caller.token, policy }, id);
    const args = { ...this.args, preview_id: undefined };
    this.job.call = await digestOf(stringify([this.job.operation, args]));
    const keeper = new JobKeeper(kept, this.job, clock, this.cancelled);
    try {
      await keeper.begin();
    } catch (error) {
      logger.log('warn', `A job could not be kept, so its call waits: ${messageOf(error)}`);
      return undefined;
    }
    // Meanwhile it may have put a question to its caller, who must then stay.
    if (this.timer === undefined || this.isPostponed) return undefined;
    this.keeper = keeper;
    // Until get_job hands its answer over, a repeat of the call is the same change.
    this.gone.abort(null);
    const ended = keeper.follow(work).finally(() => runningJobs.delete(id));
    runningJobs.set(id, { ended, cancel: () => this.cancelled.abort() });
    previews.values.sweep?.().catch(() => undefined);
    return runningAnswer(id, this.job);
  }

  /** A question goes out on the call while that is open, and the time that a person takes does not count. */
  private personFor(person: Person): Person {
    const directly = async <Said>(ask: () => Promise<Said>): Promise<Said> => {
      clearTimeout(this.timer);
      this.timer = undefined;
      const left = this.deadline - performance.now();
      try {
        return await ask();
      } catch (error) {
        this.isPostponed ||= error === POSTPONED;
        throw error;
      } finally {
        this.deadline = performance.now() + left;
        this.startClock();
      }
    };
    const { answerSeconds } = this.timing;
    return {
      approve: async (text, signal, change) => {
        if (!this.keeper) return directly(() => person.approve(text, signal, change));
        const said = await person.earlier?.approve(text, signal, change).catch(unlessPostponed);
        if (said !== undefined) return said;
        const { verdict, error } = await this.keeper.ask({ text, change }, answerSeconds);
        if (verdict === undefined) throw new Error(error);
        return verdict;
      },
      choose: async (text, options, signal) => {
        if (!this.keeper) return directly(() => person.choose(text, options, signal));
        const said = await person.earlier?.choose(text, options, signal).catch(unlessPostponed);
        return said ?? (await this.keeper.ask({ text, options }, answerSeconds)).choice;
      },
      beforeWrite: () => person.beforeWrite?.(),
    };
  }
}
