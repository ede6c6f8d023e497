import { credentialLock } from '../../../domain/core/session/session.js';
import {
  assertTokenFits,
  expiryOf,
  notSignedIn,
  tokenFacts,
} from '../../../domain/core/session/token-facts.js';
import type { Clock } from '../../../domain/ports/clock.js';
import type { Credential, CredentialStore } from '../../../domain/ports/credential-store.js';
import type { Locks } from '../../../domain/ports/locks.js';

/** Covers a slow request and a clock that is a little off. */
const EARLY_MS = 60_000;

export type Exchange = (refreshToken: string) => Promise<Credential>;

/** The token of one call's tenant, and of no other. */
export interface Bearer {
  token(): Promise<string>;
  /** After a 401: whether there is another token to try now. */
  replace(refused: string): Promise<boolean>;
}

export function fixedBearer(token: string, origin: string): Bearer {
  assertTokenFits(tokenFacts(token), origin);
  return { token: async () => token, replace: async () => false };
}

/** When a renewal brings no refresh token, the old one stays in force. */
function successorOf(old: Credential, issued: Credential): Credential {
  if (issued.refreshToken !== undefined) return issued;
  const refreshExpiresAt = issued.refreshExpiresAt ?? old.refreshExpiresAt;
  return { ...issued, refreshToken: old.refreshToken, refreshExpiresAt };
}

/** Hands out stored tokens, and renews each just once, however many processes share it. */
export class TokenKeeper {
  private readonly renewals = new Map<string, Promise<Credential>>();

  constructor(
    private readonly credentials: CredentialStore,
    private readonly locks: Locks,
    private readonly clock: Clock,
  ) {}

  bearer(origin: string, exchange: Exchange): Bearer {
    let held: Promise<Credential> | undefined;
    const current = (): Promise<Credential> => (held ??= this.fresh(origin, exchange));
    return {
      token: async () => (await current()).accessToken,
      replace: async (refused) => {
        const credential = await current();
        if (credential.accessToken !== refused) return true;
        // With nothing to exchange, only a sign-in elsewhere can have brought a new token.
        held = credential.refreshToken ? this.renew(origin, refused, exchange) : this.read(origin);
        return (await held).accessToken !== refused || credential.refreshToken !== undefined;
      },
    };
  }

  private async read(origin: string): Promise<Credential> {
    const credential = await this.credentials.read(origin);
    if (!credential) throw notSignedIn(origin);
    assertTokenFits(tokenFacts(credential.accessToken), origin);
    return credential;
  }

  private lifeLeftMs({ accessToken, expiresAt }: Credential): number {
    if (accessToken === '') return 0;
    return (expiryOf(accessToken, expiresAt)?.getTime() ?? Infinity) - this.clock.now().getTime();
  }

  private async fresh(origin: string, exchange: Exchange): Promise<Credential> {
    const credential = await this.read(origin);
    if (!credential.refreshToken || this.lifeLeftMs(credential) > EARLY_MS) return credential;
    try {
      return await this.renew(origin, credential.accessToken, exchange);
    } catch (error) {
      if (this.lifeLeftMs(credential) > 0) return credential;
      throw error;
    }
  }

  private renew(origin: string, stale: string, exchange: Exchange): Promise<Credential> {
    const renewal =
      this.renewals.get(origin) ??
      this.locks
        .hold(credentialLock(origin), () => this.renewUnlessDone(origin, stale, exchange))
        .finally(() => this.renewals.delete(origin));
    this.renewals.set(origin, renewal);
    return renewal;
  }

  private async renewUnlessDone(
    origin: string,
    stale: string,
    exchange: Exchange,
  ): Promise<Credential> {
    // Whoever held the lock before may have spent the refresh token, and stored its successor.
    const stored = await this.read(origin);
    if (stored.accessToken !== stale || !stored.refreshToken) return stored;
    await this.credentials.write(origin, successorOf(stored, await exchange(stored.refreshToken)));
    return this.read(origin);
  }
}
