import { hasCode, SuppaError, toSuppaError } from '../../base/errors.js';
import { forAgent } from '../../base/notices.js';
import type { Clock } from '../../ports/clock.js';
import type { Answer } from '../call/answer.js';
import type { Job, Question, Reply } from './job-format.js';
import type { KeptJob } from './kept-job.js';

const LOOK_MS = 200;
const LOOKS_TO_A_BEAT = 5;
const TRIES_TO_END = 5;

export const pause = (ms: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, ms));

const cancelledUnwritten = (): SuppaError =>
  new SuppaError('cancelled', 'The job was cancelled before it wrote.', 'Call again when ready.');

/** Keeps a running job's state in the store, and takes its cancellation and replies from there. */
export class JobKeeper {
  private saved: Promise<void> = Promise.resolve();
  private questions = 0;
  private isOver = false;
  private earlierCancellation: string | undefined;

  constructor(
    readonly kept: KeptJob,
    /** It is changed in place, and saved at each beat. */
    readonly job: Job,
    private readonly clock: Clock,
    private readonly cancelled: AbortController,
  ) {}

  async begin(): Promise<void> {
    this.earlierCancellation = await this.kept.lastCancellation(this.job);
    await this.save();
  }

  async beforeFirstWrite(): Promise<void> {
    if (await this.isCancelled()) throw cancelledUnwritten();
    await this.save();
  }

  /** In turn, so that a late beat cannot replace the outcome. */
  private save(): Promise<void> {
    const write = (): Promise<void> =>
      this.kept.write({ ...this.job, beat: this.clock.now().getTime() });
    return (this.saved = this.saved.then(write, write));
  }

  /** Ends once the outcome is kept. Never fails: a store that is away may be back at the next beat. */
  async follow(work: Promise<Answer>): Promise<void> {
    const watching = this.watch();
    try {
      this.job.answer = await work;
    } catch (error) {
      const isWithdrawn = hasCode(error, 'not_approved') && this.cancelled.signal.aborted;
      const failure = isWithdrawn ? cancelledUnwritten() : toSuppaError(error);
      this.job.failure = { ...failure.toJSON().error, changeId: failure.changeId };
    }
    this.isOver = true;
    for (let tries = 1; tries <= TRIES_TO_END; tries += 1)
      if (
        await this.save().then(
          () => true,
          () => pause(tries * 1000),
        )
      )
        break;
    await watching;
  }

  /** Puts the question to whoever next asks about the job. */
  async ask(asked: Omit<Question, 'number'>, seconds: number): Promise<Reply> {
    const question = (this.job.question = { ...asked, number: (this.questions += 1) });
    try {
      await this.save();
      for (let waited = 0; waited < seconds * 1000; waited += LOOK_MS) {
        if (await this.isCancelled()) return { error: 'the job was cancelled' };
        const reply = await this.kept.replyTo(question);
        if (reply) return reply;
        await pause(LOOK_MS);
      }
      return {
        error: `none came through get_job within ${seconds} seconds (SUPPA_CONFIRM_TIMEOUT)`,
      };
    } finally {
      this.job.question = undefined;
    }
  }

  private async isCancelled(): Promise<boolean> {
    const { kept, job, cancelled, earlierCancellation: earlier } = this;
    const last = await kept.lastCancellation(job).catch(() => undefined);
    if (last !== undefined && last !== earlier) cancelled.abort();
    return cancelled.signal.aborted;
  }

  private async watch(): Promise<void> {
    for (let looks = 1; ; looks += 1) {
      await pause(LOOK_MS);
      if (this.isOver) return;
      await this.isCancelled();
      if (looks % LOOKS_TO_A_BEAT === 0) await this.save().catch(() => undefined);
    }
  }
}

export function runningAnswer(id: string, { operation, origin, progress, question }: Job): Answer {
  const state = question ? 'waits for a person, whom get_job asks where the host can' : 'goes on';
  const text = `It is not done yet, and ${state}. Do not repeat the call: call get_job with this job_id for its result.`;
  return {
    value: { running: true, job_id: id, operation, progress: progress ?? null },
    notices: [forAgent('running', text, { job_id: id })],
    notes: [text],
    complete: false,
    job: { id, origin, isRunning: true },
  };
}
