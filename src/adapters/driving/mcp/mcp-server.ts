import type { Resource, Tool } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import type { CallOptions } from '../../../domain/core/pipeline/open-call.js';
import type { Person } from '../../../domain/ports/person.js';
import type { SharedValues } from '../../../domain/ports/team-store.js';
import { callTool, type Called, type ToolCall, type ToolParts } from './call-tool.js';
import { CARD, withCard } from './card.js';
import { instructions } from './instructions.js';

export interface McpServerParts extends ToolParts {
  name: string;
  version: string;
  /** The page that a host with MCP Apps shows beside some answers. */
  readCard: () => Promise<string>;
  notices: string[];
  callOptions: CallOptions;
  /** Who sent this request, over HTTP. */
  caller?: {
    id: string;
    /** Signs what a client is to hand back. Replicas that share it accept each other's. */
    secret: string;
    /** What all replicas see, on a server with sign-in. */
    shared?: SharedValues | undefined;
  };
}

type ProgressNotice = {
  method: 'notifications/progress';
  params: { progressToken: string | number; progress: number; total?: number; message?: string };
};

/** What a binding knows of one `tools/call`. */
export interface Exchange {
  showsCards: boolean;
  signal: AbortSignal;
  callerGone?: AbortSignal | undefined;
  person: Person | undefined;
  askedAbout?: string | undefined;
  notify: (notice: ProgressNotice) => Promise<void>;
}

/** The one reply that an SDK would check, a person's, is checked where it is read. */
const UNCHECKED = {
  getValidator: () => (input: unknown) => ({
    valid: true as const,
    data: z.custom<never>().parse(input),
    errorMessage: undefined,
  }),
};

/** What the `Server` of either SDK is made with. */
export function serverOptions({ notices, toolbox }: McpServerParts): {
  capabilities: Record<'tools' | 'prompts' | 'resources' | 'completions', Record<string, never>>;
  instructions: string;
  jsonSchemaValidator: typeof UNCHECKED;
} {
  return {
    capabilities: { tools: {}, prompts: {}, resources: {}, completions: {} },
    instructions: instructions(
      [...notices, toolbox.unlisted.notice() ?? []].flat(),
      toolbox.withheld,
    ),
    jsonSchemaValidator: UNCHECKED,
  };
}

export const toolsOf = ({ toolbox }: McpServerParts, showsCards: boolean): Tool[] =>
  toolbox.listed.map(showsCards ? withCard : ({ tool }) => tool);

export const resourcesOf = (showsCards: boolean): Resource[] => (showsCards ? [CARD] : []);

function progressReporter({ _meta }: ToolCall, { notify }: Exchange): CallOptions['onProgress'] {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return undefined;
  return ({ done: progress, total, message }) => {
    const params = { progressToken, progress, total, message };
    // Progress that cannot be delivered is no reason to fail the work.
    notify({ method: 'notifications/progress', params }).catch(() => undefined);
  };
}

export function answerCall(
  parts: McpServerParts,
  call: ToolCall,
  exchange: Exchange,
): Promise<Called> {
  const { signal, callerGone, person, askedAbout, showsCards } = exchange;
  const onProgress = progressReporter(call, exchange);
  const options: CallOptions = {
    ...parts.callOptions,
    shell: 'mcp',
    signal,
    callerGone,
    person,
    askedAbout,
    onProgress,
  };
  return callTool(parts, call, options, showsCards);
}

/** One HTTP request, as a binding serves it. */
export interface HttpExchange {
  answer(): Promise<Response>;
  close(): Promise<void>;
}
