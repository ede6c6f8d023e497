import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { isDeepStrictEqual } from 'node:util';
import { argumentSpecs, type ArgumentSpec } from '../../../domain/core/call/argument-specs.js';
import type { Operation } from '../../../domain/core/call/define-operation.js';
import { TOOL_PREFIX, type ListedTool } from './listed-tool.js';

/** A host assumes the worst of any hint that is left out, so only what differs is sent. */
function annotationsOf({ effect, changesMachine }: Operation): Tool['annotations'] {
  if ((effect === 'read' || effect === 'local') && !changesMachine) return { readOnlyHint: true };
  // A saved file, a credential and the current tenant can each replace an earlier one.
  const destructiveHint = effect === 'change' || effect === 'delete' || changesMachine === true;
  return { readOnlyHint: false, destructiveHint };
}

/** Only what every host accepts: one type name, and no unions, references or nulls. */
function propertyOf(spec: ArgumentSpec): object {
  const isList = spec.form === 'list' && !spec.repeatable;
  const description = [spec.description, isList && 'Comma-separated'].filter(Boolean).join('. ');
  return {
    type: spec.form === 'scalar' ? spec.type : 'string',
    ...(description && { description }),
    ...(spec.options && !isList && { enum: spec.options }),
    ...(spec.default !== undefined && { default: spec.default }),
  };
}

function toolOf(operation: Operation, specs = argumentSpecs(operation)): Tool {
  const required = specs.filter((spec) => spec.required).map((spec) => spec.name);
  return {
    name: TOOL_PREFIX + operation.name,
    description: operation.summary,
    inputSchema: {
      type: 'object',
      properties: Object.fromEntries(specs.map((spec) => [spec.name, propertyOf(spec)])),
      ...(required.length > 0 && { required }),
    },
    annotations: annotationsOf(operation),
  };
}

function sharedToolOf(operation: Operation): Tool | undefined {
  const tool = toolOf(
    { ...operation, ...operation.whenShared },
    argumentSpecs(operation, 'shared'),
  );
  return isDeepStrictEqual(tool, toolOf(operation)) ? undefined : tool;
}

export function listTools(operations: readonly Operation[]): ListedTool[] {
  return operations.map((operation) => ({
    toolset: operation.toolset,
    effect: operation.effect,
    structural: operation.structural,
    keywords: operation.keywords,
    needs: operation.needs,
    card: operation.card,
    alwaysListed: operation.alwaysListed,
    commandAliases: operation.commandAliases,
    tool: toolOf(operation),
    sharedTool: sharedToolOf(operation),
  }));
}
