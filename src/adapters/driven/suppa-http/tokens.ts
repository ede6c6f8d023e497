import { createHash } from 'node:crypto';
import { tokenFacts } from '../../../domain/core/session/token-facts.js';
import type { Identity } from '../../../domain/ports/suppa-api.js';

/** Anything shorter is no secret, and replacing it would damage ordinary text. */
const SHORTEST_SECRET = 8;

export function identityOf(token: string): Identity {
  const { kind, account } = tokenFacts(token);
  return { kind, account, key: createHash('sha256').update(token).digest('base64url') };
}

/** A tenant or a proxy may echo the request back in an error. */
export function redact(text: string, token = ''): string {
  return token.length < SHORTEST_SECRET ? text : text.replaceAll(token, '[redacted]');
}

/** How a token travels. */
export type TokenHeaders = (token: string) => Record<string, string>;

export const asBearer: TokenHeaders = (token) => ({ Authorization: `Bearer ${token}` });

/** A browser holds a person's JWT in a cookie, which the platform prefers. It may refuse any other key there. */
export const asBearerAndCookie: TokenHeaders = (token) => ({
  ...asBearer(token),
  ...(/^[\w-]+\.[\w-]+\.[\w-]+$/.test(token) && { Cookie: `accessToken=${token}` }),
});
