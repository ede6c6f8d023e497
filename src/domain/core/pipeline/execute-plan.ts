import pLimit from 'p-limit';
import { hasCode, SuppaError, toSuppaError, unlessRefused } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import { listSome } from '../../base/text/quote.js';
import type { RecordWriter, Row } from '../../ports/records-api.js';
import type { SuppaApi } from '../../ports/suppa-api.js';
import type { Parallel, Plan, Step, Steps, Write } from '../call/plan.js';
import { describeStep, type StepOutcome, type StepWatcher } from '../call/step-watcher.js';

export type Writers = Pick<SuppaApi, 'files' | 'builder'> & { records: RecordWriter };

async function send(step: Write, { records: writer, files, builder }: Writers): Promise<Row[]> {
  switch (step.kind) {
    case 'insert':
      return writer.insert(step.entity, step.rows, step.returning);
    case 'copy':
      return [await writer.copy(step.entity, step.id, step.options)];
    case 'update':
      await writer.update(step.entity, step.id, step.values);
      return [];
    case 'move':
      await writer.move(step.entity, step.ids, step.place, step.within);
      return [];
    case 'build':
      await builder.apply(step);
      return [];
    case 'upload':
      await files.upload(step, step.file);
      return [];
    case 'remove':
    case 'restore':
      await writer[step.kind](step.entity, step.ids);
      return [];
  }
}

/** A write with no answer is never sent again, but a read may show that it took effect. */
async function findOut(step: Write, error: unknown): Promise<Row[]> {
  const canTell = hasCode(error, 'outcome_unknown') && 'findOut' in step && step.findOut;
  const created = canTell ? await unlessRefused(canTell()).catch(() => undefined) : undefined;
  if (created) return created;
  throw error;
}

async function perform(step: Write, writer: Writers, watchers: StepWatcher[]): Promise<Row[]> {
  const told: StepWatcher[] = [];
  let outcome: StepOutcome;
  try {
    for (const watcher of watchers) {
      await watcher.intent?.(step);
      told.push(watcher);
    }
    outcome = { created: await send(step, writer).catch((error: unknown) => findOut(step, error)) };
  } catch (error) {
    outcome = { error: toSuppaError(error) };
  }
  for (const watcher of told) await watcher.outcome?.(step, outcome);
  if ('error' in outcome) throw outcome.error;
  return outcome.created;
}

/** A caller who took a late failure for "nothing happened" would repeat the writes. */
function afterWrites(error: SuppaError, done: string[], { resumable }: Plan): SuppaError {
  if (done.length === 0) return error;
  // A batch counts its own rows in the message, which a long list would bury.
  const mostListed = resumable === undefined ? 100 : 20;
  return new SuppaError(
    error.code === 'invalid_argument' || error.code === 'refused_by_policy'
      ? 'conflict'
      : error.code,
    `Already applied: ${listSome(done, mostListed)}. Then: ${error.message}`,
    resumable
      ? `${error.next} The same call then does what is left.`
      : 'Do not repeat the call: read the records to see what is left to do.',
    { cause: error },
  );
}

/** The only code that writes to a tenant. */
export class Executor {
  private readonly done: string[] = [];

  constructor(
    private readonly writer: Writers,
    private readonly watchers: StepWatcher[],
    /** The reply to a write that need not be sent. */
    private readonly known: (write: Write) => Promise<Row[] | undefined>,
    private readonly mostAtOnce: number,
  ) {}

  async execute(plan: Plan): Promise<Json> {
    try {
      return await this.run(plan.steps());
    } catch (error) {
      throw afterWrites(toSuppaError(error), this.done, plan);
    }
  }

  private async run<Result>(steps: Steps<Result>): Promise<Result> {
    let next = await steps.next();
    while (!next.done) {
      next = await this.take(next.value).then(
        (created) => steps.next(created),
        (error: unknown) => steps.throw(error),
      );
    }
    return next.value;
  }

  private async take(step: Step): Promise<Row[]> {
    if (step.kind === 'announce') return [];
    if (step.kind === 'parallel') return this.runSideBySide(step);
    const reply = await this.known(step);
    if (reply) return reply;
    const created = await perform(step, this.writer, this.watchers);
    this.done.push(describeStep(step, created));
    return created;
  }

  /** Ends only once every request has, so that the report knows of each. */
  private async runSideBySide({ branches }: Parallel): Promise<Row[]> {
    const errors: unknown[] = [];
    const runUnlessFailed = async (branch: Steps<void>): Promise<void> => {
      if (errors.length === 0) await this.run(branch).catch((error: unknown) => errors.push(error));
    };
    const limit = pLimit(this.mostAtOnce);
    await Promise.all(branches.map((branch) => limit(runUnlessFailed, branch)));
    if (errors.length === 0) return [];
    throw errors.find((error) => hasCode(error, 'outcome_unknown')) ?? errors[0];
  }
}
