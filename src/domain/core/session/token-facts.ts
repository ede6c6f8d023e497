import * as z from 'zod';
import { SuppaError } from '../../base/errors.js';
import { clip } from '../../base/text/quote.js';
import { isLoopback } from '../settings/origins.js';

const claimsShape = z.object({
  accountId: z.union([z.string(), z.number()]).optional().catch(undefined),
  exp: z.number().min(0).max(8e12).optional().catch(undefined),
  tenant: z.object({ clientUrl: z.string() }).optional().catch(undefined),
});

/** What a token says of itself. Only the tenant can verify it. */
export interface TokenFacts {
  kind: 'user' | 'integrator';
  account: string | undefined;
  expiresAt: Date | undefined;
  clientUrl: string | undefined;
}

function claimsOf(token: string): z.output<typeof claimsShape> {
  try {
    const payload = (token.split('.')[1] ?? '').replaceAll('-', '+').replaceAll('_', '/');
    const bytes = Uint8Array.from(atob(payload), (character) => character.charCodeAt(0));
    return claimsShape.parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    return {};
  }
}

export function tokenFacts(token: string): TokenFacts {
  const { accountId, exp, tenant } = claimsOf(token);
  return {
    kind: accountId === undefined ? 'integrator' : 'user',
    account: accountId?.toString(),
    expiresAt: exp === undefined ? undefined : new Date(exp * 1000),
    clientUrl: tenant?.clientUrl,
  };
}

/** The tenant's word goes before the token's own, which need not be readable. */
export function expiryOf(token: string, stated: string | undefined): Date | undefined {
  return stated === undefined ? tokenFacts(token).expiresAt : new Date(stated);
}

/** Loopback passes, because a tunnel or a local proxy can stand for any tenant. */
export function assertTokenFits({ clientUrl }: TokenFacts, origin: string): void {
  const target = new URL(origin);
  if (!clientUrl || isLoopback(target)) return;
  const address = clientUrl.includes('://') ? clientUrl : `https://${clientUrl}`;
  const home = URL.canParse(address) ? new URL(address).host : clientUrl;
  if (home === target.host) return;
  throw new SuppaError(
    'refused_by_policy',
    `The token belongs to ${clip(home, 100)}, so it was not sent to ${target.host}.`,
    `Use a token of ${target.host}, or name the token's own tenant.`,
  );
}

export function notSignedIn(origin: string): SuppaError {
  return new SuppaError(
    'not_signed_in',
    `There is no token for ${origin}.`,
    'Call login, or pick another tenant with use_tenant. SUPPA_API_KEY goes to SUPPA_BASE_URL alone.',
  );
}
