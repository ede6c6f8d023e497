import {
  inputRequired,
  type CallToolResult,
  type InputRequiredResult,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { Abilities } from '../abilities.js';
import type { ToolCall } from '../call-tool.js';
import { answerCall, type McpServerParts } from '../mcp-server.js';
import { RequestStates } from './request-states.js';
import { Round } from './round.js';

/** Answers a `tools/call`, or hands the host a question to repeat the call with. */
export async function callOrAsk(
  parts: McpServerParts,
  call: ToolCall,
  context: ServerContext,
  { showsCards, asks, hasTasks }: Abilities & { hasTasks: boolean },
): Promise<CallToolResult | InputRequiredResult> {
  const { signal, notify, inputResponses, requestState } = context.mcpReq;
  const states = new RequestStates(parts, call);
  const given = requestState<string>();
  const carried = given === undefined ? undefined : await states.spend(given, context);
  const round = new Round(carried, inputResponses);
  const person = asks ? round.person : undefined;
  const { result, running } = await answerCall(parts, call, {
    showsCards,
    signal,
    notify,
    person,
    askedAbout: carried?.previewId,
  });
  if (running !== undefined && hasTasks)
    return (await import('./job-tasks.js')).startedTask(running);
  if (!round.open) return result;
  const { key, form } = round.open;
  return inputRequired({
    inputRequests: { [key]: { method: 'elicitation/create', params: form } },
    requestState: await states.issue(round.next(round.open)),
  });
}
