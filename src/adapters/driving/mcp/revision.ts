export const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';
const FIRST_WITHOUT_HANDSHAKE = '2026-07-28';

/** Not a zod schema, whose first use would add to every start. */
const at = (value: unknown, key: string): unknown =>
  typeof value === 'object' && value !== null ? Reflect.get(value, key) : undefined;

export const isRequest = (message: unknown): boolean =>
  at(message, 'method') !== undefined && at(message, 'id') !== undefined;

/** `current` is 2026-07-28, and `earlier` is every revision that opens with `initialize`. */
export type Era = 'current' | 'earlier';

/**
 * Either SDK could tell this, but only once it is loaded. A claim that is wrong or unknown goes to
 * the current one, which words the refusal. `header` is MCP-Protocol-Version.
 */
export function eraOf(message: unknown, header?: string | null): Era {
  const claims = at(at(at(message, 'params'), '_meta'), VERSION_KEY) !== undefined;
  const isNamed =
    /^\d{4}-\d\d-\d\d$/.test(header ?? '') && (header ?? '') >= FIRST_WITHOUT_HANDSHAKE;
  return claims || isNamed ? 'current' : 'earlier';
}
