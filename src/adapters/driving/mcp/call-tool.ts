import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { toSuppaError } from '../../../domain/base/errors.js';
import type { Notice } from '../../../domain/base/notices.js';
import type { Answer } from '../../../domain/core/call/answer.js';
import type { CallOptions } from '../../../domain/core/pipeline/open-call.js';
import type { Core } from '../../../domain/core/pipeline/pipeline.js';
import type { Reader, Shown } from './card-facts.js';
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

/** Answers a `tools/call`, from the model or from a card alike. A failure is a result too. */
export async function callTool(
  { toolbox, reader, loadCore }: ToolParts,
  { name, arguments: given = {} }: ToolCall,
  options: CallOptions,
  showsCards: boolean,
): Promise<CallToolResult> {
  const called = showsCards ? toolbox.named(name) : undefined;
  const presents = called !== undefined && feedsCard(called);
  const withFacts = (
    result: CallToolResult,
    shown: Shown,
    notices: Notice[] = [],
  ): CallToolResult => (presents ? { ...result, _meta: cardMeta(reader, shown, notices) } : result);
  try {
    const { route, answer } = await toolbox.call(name, given, async (operation, args) =>
      (await loadCore()).call(operation, args, { ...options, presents }),
    );
    return withFacts(resultOf(answer), shownOf(toolbox, route, answer), answer.notices);
  } catch (error) {
    return withFacts(failureOf(toolbox.unlisted.explained(toSuppaError(error))), {
      kind: 'failure',
    });
  }
}
