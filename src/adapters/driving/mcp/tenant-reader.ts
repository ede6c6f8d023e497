import { hasCode, toSuppaError } from '../../../domain/base/errors.js';
import type { JsonObject } from '../../../domain/base/json.js';
import type { Answer } from '../../../domain/core/call/answer.js';
import type { McpServerParts } from './mcp-server.js';
import { INTERNAL_ERROR, INVALID_PARAMS, RequestError } from './request-error.js';

export type Read = (operation: string, args: JsonObject) => Promise<Answer>;

/**
 * Reads for a request that is no tool call, under the same rules. Nothing is cut to size, since
 * such a request cannot ask for the rest.
 */
export function tenantReader(parts: McpServerParts, signal: AbortSignal, about?: object): Read {
  const options = { ...parts.callOptions, shell: 'mcp' as const, signal, maxChars: undefined };
  return async (operation, args) => {
    try {
      return await parts.toolbox.call(`suppa_${operation}`, args, async (route, given) =>
        (await parts.loadCore()).call(route.operation, given, options),
      );
    } catch (error) {
      const { code, message, next } = toSuppaError(error);
      const isMissing = hasCode(error, 'not_found', 'unknown_entity', 'invalid_argument');
      throw new RequestError(isMissing ? INVALID_PARAMS : INTERNAL_ERROR, `${message} ${next}`, {
        ...about,
        code,
      });
    }
  };
}
