import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { SuppaError, toSuppaError } from '../../../domain/base/errors.js';
import type { Answer } from '../../../domain/core/call/answer.js';
import { GET_JOB } from '../../../domain/core/jobs/running-jobs.js';
import type { CallOptions } from '../../../domain/core/pipeline/open-call.js';
import type { Core } from '../../../domain/core/pipeline/pipeline.js';
import { BARE_NAMES } from './bare-names.js';
import type { Reader, Route } from './card-facts.js';
import { cardMeta, feedsCard, shownOf } from './card.js';
import type { Toolbox } from './toolbox.js';

export interface ToolCall {
  name: string;
  arguments?: Record<string, unknown> | undefined;
  _meta?: { progressToken?: string | number | undefined } | undefined;
}

export interface ToolParts {
  toolbox: Toolbox;
  /** Whom a card is drawn for. */
  reader: Reader;
  /** After this long a call becomes a job. With 0 none does. */
  callSeconds: number;
  /** How long a person may take to answer. */
  answerSeconds: number;
  /** Not called before the first tool call, so that start-up pays for none of the core. It loads once. */
  loadCore: () => Promise<Core>;
}

function resultOf({ value, notes, images = [], files = [] }: Answer): CallToolResult {
  const main = typeof value === 'string' ? value : JSON.stringify(value);
  const texts = [main, ...(notes.length > 0 ? [notes.join('\n')] : [])];
  return {
    content: [
      ...texts.map((text) => ({ type: 'text' as const, text })),
      ...images.map(({ base64: data, mimeType }) => ({ type: 'image' as const, data, mimeType })),
      ...files.map((resource) => ({ type: 'resource' as const, resource })),
    ],
  };
}

export function failureOf(error: unknown): CallToolResult {
  return { isError: true, content: [{ type: 'text', text: JSON.stringify(toSuppaError(error)) }] };
}

/** `running` is the id of the job that the call has become. */
export type Called = { result: CallToolResult; running?: string | undefined };

/** An agent with a short listing must be told how to reach `get_job`. */
function withWayToJob({ toolbox }: ToolParts, answer: Answer): Answer {
  if (!answer.job?.isRunning) return answer;
  return { ...answer, notes: answer.notes.map((note) => toolbox.unlisted.explainedIn(note)) };
}

/** `card` is given where one may show the result. Its `route` is how the operation was called. */
export function toolResultOf(
  parts: ToolParts,
  outcome: Answer | SuppaError,
  card: { route: Route | undefined; isJobsAnswer: boolean } | undefined,
): CallToolResult {
  const { toolbox, reader } = parts;
  const isFailure = outcome instanceof SuppaError;
  const result = isFailure
    ? failureOf(toolbox.unlisted.explained(outcome))
    : resultOf(withWayToJob(parts, outcome));
  if (!card) return result;
  const shown = isFailure ? { kind: 'failure' as const } : shownOf(toolbox, card.route, outcome);
  const meta = cardMeta(reader, shown, isFailure ? [] : outcome.notices, card.isJobsAnswer);
  return { ...result, _meta: meta };
}

/** Answers a `tools/call`, from the model or from a card alike. A failure is a result too. */
export async function callTool(
  parts: ToolParts,
  { name, arguments: given = {} }: ToolCall,
  options: CallOptions,
  showsCards: boolean,
): Promise<Called> {
  const { toolbox, loadCore, callSeconds: seconds, answerSeconds } = parts;
  const called = showsCards ? toolbox.named(name) : undefined;
  const presents = called !== undefined && feedsCard(called);
  let taken: Route | undefined;
  const outcome = await toolbox
    .call(name, given, async (route, args) => {
      taken = route;
      // A host that calls the bare names may know no other tool, and could not fetch a job.
      const job =
        seconds > 0 && !BARE_NAMES.includes(name)
          ? { seconds, answerSeconds, origin: route }
          : undefined;
      return (await loadCore()).call(route.operation, args, { ...options, presents, job });
    })
    .catch(toSuppaError);
  const isJobsAnswer = taken?.operation === GET_JOB;
  const job = outcome instanceof SuppaError ? undefined : outcome.job;
  return {
    result: toolResultOf(parts, outcome, presents ? { route: taken, isJobsAnswer } : undefined),
    running: job?.isRunning && !isJobsAnswer ? job.id : undefined,
  };
}
