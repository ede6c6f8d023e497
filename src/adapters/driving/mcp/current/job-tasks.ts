import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { CreateTaskResult, DetailedTask } from '@modelcontextprotocol/server/ext/tasks';
import { hasCode, SuppaError, toSuppaError } from '../../../../domain/base/errors.js';
import { objectOr, valueAt, type JsonObject } from '../../../../domain/base/json.js';
import type { Answer } from '../../../../domain/core/call/answer.js';
import { isJobsOwn, NO_SUCH_JOB } from '../../../../domain/core/jobs/await-job.js';
import { startOfJob } from '../../../../domain/core/jobs/job-format.js';
import { JOB_LIFE_MS } from '../../../../domain/core/jobs/kept-job.js';
import { GET_JOB } from '../../../../domain/core/jobs/running-jobs.js';
import type { CallOptions } from '../../../../domain/core/pipeline/open-call.js';
import { textsOf } from '../../../../domain/core/read/titles.js';
import { POSTPONED } from '../../../../domain/ports/person.js';
import { toolResultOf } from '../call-tool.js';
import { personBehind, type Elicit, type Form } from '../elicitation.js';
import type { McpServerParts } from '../mcp-server.js';
import { questionKey } from './round.js';

const POLL_MS = 1000;

type TaskFacts = Record<'taskId' | 'createdAt' | 'lastUpdatedAt', string> &
  Record<'ttlMs' | 'pollIntervalMs', number>;

function taskOf(taskId: string): TaskFacts {
  const [now, start] = [new Date(), startOfJob(taskId)];
  const createdAt = start ?? now;
  return {
    taskId,
    createdAt: createdAt.toISOString(),
    lastUpdatedAt: now.toISOString(),
    // A job is kept for this long after its last sign of life.
    ttlMs: Math.max(0, now.getTime() - createdAt.getTime()) + JOB_LIFE_MS,
    pollIntervalMs: POLL_MS,
  };
}

function progressText(answer: Answer): string | undefined {
  const { done, total, message } = objectOr(valueAt(answer.value, 'progress'));
  if (typeof message !== 'string') return undefined;
  return `${message}: ${[done, total].flatMap(textsOf).join(' of ')}`;
}

/** What a call answers in place of its result. */
export const startedTask = (jobId: string): CreateTaskResult & { content: [] } => ({
  resultType: 'task',
  status: 'working',
  content: [],
  ...taskOf(jobId),
});

/** A caller's jobs as tasks of the Tasks extension. Each request is one look through `get_job`. */
export class JobTasks {
  constructor(private readonly parts: McpServerParts) {}

  async get(taskId: string): Promise<DetailedTask> {
    const questions: Record<string, { method: 'elicitation/create'; params: Form }> = {};
    const outcome = await this.look(taskId, {}, this.parts.callOptions, (params, { previewId }) => {
      questions[questionKey(params, previewId)] = { method: 'elicitation/create', params };
      throw POSTPONED;
    });
    const task = taskOf(taskId);
    if (outcome === POSTPONED)
      return { ...task, status: 'input_required', inputRequests: questions };
    if (hasCode(outcome, 'cancelled'))
      return { ...task, status: 'cancelled', statusMessage: `${outcome.message} ${outcome.next}` };
    if (!(outcome instanceof SuppaError) && outcome.job?.isRunning)
      return { ...task, status: 'working', statusMessage: progressText(outcome) };
    const result = toolResultOf(this.parts, outcome, { route: undefined, isJobsAnswer: false });
    return { ...task, status: 'completed', result: { resultType: 'complete', ...result } };
  }

  async update(taskId: string, responses: Record<string, unknown>): Promise<void> {
    await this.look(taskId, {}, this.unheard, async (form, { previewId }) => {
      const key = questionKey(form, previewId);
      if (Object.hasOwn(responses, key)) return responses[key];
      throw POSTPONED;
    });
  }

  async cancel(taskId: string): Promise<void> {
    await this.look(taskId, { cancel: true }, this.unheard);
  }

  /** For a request that is only acknowledged, so that the job's answer is not taken as delivered. */
  private get unheard(): CallOptions {
    return { ...this.parts.callOptions, callerGone: AbortSignal.abort(null) };
  }

  private async look(
    job_id: string,
    args: JsonObject,
    callOptions: CallOptions,
    elicit?: Elicit,
  ): Promise<Answer | SuppaError> {
    const { loadCore, answerSeconds } = this.parts;
    const options: CallOptions = {
      ...callOptions,
      shell: 'mcp',
      person: elicit && personBehind(elicit),
      job: { seconds: 0, answerSeconds, origin: null },
    };
    const outcome = await (
      await loadCore()
    )
      .call(GET_JOB, { job_id, ...args }, options)
      .catch(toSuppaError);
    if (!(outcome instanceof SuppaError) || outcome === POSTPONED || isJobsOwn(outcome))
      return outcome;
    const { InvalidParams, InternalError } = ProtocolErrorCode;
    throw new ProtocolError(
      outcome === NO_SUCH_JOB ? InvalidParams : InternalError,
      outcome.message,
    );
  }
}
