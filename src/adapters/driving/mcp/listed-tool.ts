import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import type { Operation } from '../../../domain/core/call/define-operation.js';
import type { Effect } from '../../../domain/core/settings/effects.js';

export const TOOL_PREFIX = 'suppa_';

/** A tool with the tags that settings filter by. The build computes these ahead of time. */
export interface ListedTool extends Pick<
  Operation,
  'keywords' | 'needs' | 'card' | 'alwaysListed' | 'commandAliases'
> {
  toolset: string;
  effect: Effect;
  structural: boolean;
  tool: Tool;
  /** As a shared server lists it, where that differs. */
  sharedTool?: Tool | undefined;
}

/** The operation that a tool's or a command's name stands for. */
export const operationOf = (name: string): string =>
  name
    .trim()
    .replaceAll('-', '_')
    .replace(/^suppa_/, '');
