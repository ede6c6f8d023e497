import { messageOf, SuppaError, unlessRefused } from '../../base/errors.js';
import { POSTPONED, type Person } from '../../ports/person.js';
import type { Answer } from '../call/answer.js';
import type { CallContext, HistoryContext } from '../call/call-context.js';
import { Ledger } from '../previews/ledger.js';
import { startOfJob, type Job, type Question, type Reply } from './job-format.js';
import { pause, runningAnswer } from './job-keeper.js';
import { KeptJob } from './kept-job.js';
import { runningJobs } from './running-jobs.js';

const LOOK_MS = 100;
/** A process beats every second. This allows for a busy one, and for replicas whose clocks differ. */
const SILENCE_MS = 30_000;

export const NO_SUCH_JOB = new SuppaError(
  'not_found',
  'No such job is kept for you here. A job is kept for a day, and without a journal or a sign-in only by the process that runs it.',
  'If it wrote anything, list_changes shows that. Read the records before you repeat the call.',
);

export interface Waiter {
  /** How long to wait for the outcome. */
  seconds: number;
  cancels: boolean;
  person: Person | undefined;
  /** No answer will reach whoever asks. */
  gone: AbortSignal | undefined;
}

const failures = new WeakSet<SuppaError>();

/** Whether it is how a job ended, and not a failure to look at the job. */
export const isJobsOwn = (error: SuppaError): boolean => failures.has(error);

function failedJob(error: SuppaError, changeId?: string): SuppaError {
  failures.add(Object.assign(error, { changeId }));
  return error;
}

function diedWith({ operation, writing }: Job): SuppaError {
  const died = `The process that ran ${operation} has ended before it was done`;
  if (!writing)
    return failedJob(
      new SuppaError('cancelled', `${died}. It had written nothing to the tenant.`, 'Call again.'),
    );
  const { changeId } = writing;
  const undo =
    changeId === undefined ? '' : ` undo takes back what it wrote. change_id: ${changeId}`;
  const next = `Preview the call again to see what is left to do.${undo}`;
  return failedJob(
    new SuppaError('outcome_unknown', `${died}, and may have written a part.`, next),
    changeId,
  );
}

async function replyOf(
  person: Person,
  { text, options, change }: Question,
  signal: AbortSignal | undefined,
): Promise<Reply> {
  try {
    return options
      ? { choice: await person.choose(text, options, signal) }
      : { verdict: await person.approve(text, signal, change) };
  } catch (error) {
    if (error === POSTPONED || signal?.aborted) throw error;
    return { error: messageOf(error) };
  }
}

/** From now on the same call is a new change, and a confirmation with no id means this preview. */
async function markDelivered(context: HistoryContext, { answer, failure }: Job): Promise<void> {
  // A repeat of a cancelled change still finishes it.
  if (context.signal?.aborted || failure?.code === 'cancelled') return;
  const [previewId, changeId] = [answer?.preview?.id, (answer ?? failure)?.changeId];
  if ((previewId ?? changeId) === undefined) return;
  const ledger = await unlessRefused(Ledger.of(context));
  await ledger?.deliver(
    (entry) => entry.id === previewId || (!!changeId && entry.changeId === changeId),
  );
}

function outcomeOf(id: string, { answer, failure, origin }: Job): Answer | undefined {
  if (failure) {
    const { code, message, next, changeId } = failure;
    throw failedJob(new SuppaError(code, message, next), changeId);
  }
  const notes = answer?.notices.map(({ text }) => text) ?? [];
  return answer && { ...answer, notes, job: { id, origin, isRunning: false } };
}

/** The job's own answer or failure, or after `seconds` an answer that it is still running. */
export async function awaitJob(context: CallContext, id: string, waiter: Waiter): Promise<Answer> {
  const { previews, session, signal, policy } = context;
  const kept = await KeptJob.of({ previews, token: session.options.token, policy }, id);
  const deadline = performance.now() + waiter.seconds * 1000;
  for (let isFirst = true; ; isFirst = false) {
    const job = startOfJob(id) && (await kept.read());
    if (!job) throw NO_SUCH_JOB;
    if ((job.answer ?? job.failure) && !waiter.gone?.aborted) await markDelivered(context, job);
    const outcome = outcomeOf(id, job);
    if (outcome) return outcome;
    if (!runningJobs.has(id) && previews.clock.now().getTime() - job.beat > SILENCE_MS)
      throw diedWith(job);
    if (waiter.cancels && isFirst) await kept.cancel(job);
    const { question, progress } = job;
    if (question && waiter.person && !waiter.cancels && !(await kept.replyTo(question)))
      await kept.reply(question, await replyOf(waiter.person, question, signal));
    if (progress) context.progress(progress);
    if (performance.now() >= deadline || signal?.aborted) return runningAnswer(id, job);
    await pause(LOOK_MS);
  }
}
