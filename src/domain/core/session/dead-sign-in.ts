import { hasCode } from '../../base/errors.js';
import type { Credential } from '../../ports/credential-store.js';
import type { SuppaApi } from '../../ports/suppa-api.js';
import { expiryOf } from './token-facts.js';

/** A reply that made no sense may be a proxy's, and says nothing of the token. */
const isFinal = (error: unknown): boolean =>
  hasCode(error, 'unauthorized', 'not_signed_in') && !hasCode(error.cause, 'bad_reply');

const failsForGood = (attempt: Promise<unknown>): Promise<boolean> =>
  attempt.then(() => false, isFinal);

/** Sends nothing unless the token is due, which it then renews. */
export async function hasRunOut(
  api: SuppaApi,
  credential: Credential,
  now: Date,
): Promise<boolean> {
  const { accessToken, refreshToken, expiresAt } = credential;
  if (refreshToken !== undefined) return failsForGood(api.identify());
  return (expiryOf(accessToken, expiresAt) ?? now) < now;
}

/** Asks what any token may ask, since one route's 401 need not be about the token. */
export const isRefusedForGood = (api: SuppaApi): Promise<boolean> =>
  failsForGood(api.schema.listEntities());
