import { createHash } from 'node:crypto';
import * as z from 'zod';
import type { Identity } from '../../../domain/ports/suppa-api.js';

/** Anything shorter is no secret, and replacing it would damage ordinary text. */
const SHORTEST_SECRET = 8;

const userClaims = z.object({ accountId: z.union([z.string(), z.number()]) });

/** The claims of a JWT, unverified: only the tenant can verify them. */
function claimsOf(token: string): unknown {
  try {
    return JSON.parse(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString());
  } catch {
    return undefined;
  }
}

export function identityOf(token: string): Identity {
  return {
    kind: userClaims.safeParse(claimsOf(token)).success ? 'user' : 'integrator',
    key: createHash('sha256').update(token).digest('base64url'),
  };
}

/** A tenant or a proxy may echo the request's headers back in an error. */
export function redact(text: string, token: string): string {
  return token.length < SHORTEST_SECRET ? text : text.replaceAll(token, '[redacted]');
}
