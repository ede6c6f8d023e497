import type { Credential } from './credential-store.js';
import type { Tenant } from './tenant-registry.js';

export interface SignInRequest {
  tenant: Tenant;
  /** Where the tenant's own sign-in starts, given where it should come back to. */
  providerUrl: (callback: string, state: string) => string;
  /** Checks and keeps a credential, and names its owner. After a failure the person may try again. */
  accept: (credential: Credential) => Promise<string>;
}

export interface PendingSignIn {
  url: string;
  lifetimeSeconds: number;
  notes: string[];
  /** Waits for what `accept` gave. Without this call, the page keeps no process alive. */
  finished(signal: AbortSignal | undefined): Promise<string>;
}

/** Where a person hands over a token, so that it never passes through an agent. */
export interface SignInPage {
  /** Closes the page that was open before, if any. */
  open(request: SignInRequest): Promise<PendingSignIn>;
}
