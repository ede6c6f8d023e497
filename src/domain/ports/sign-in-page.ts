import type { Credential } from './credential-store.js';
import type { Tenant } from './tenant-registry.js';

export interface SignInRequest {
  tenant: Tenant;
  /** A key in the environment is used in place of this sign-in. */
  isOutranked?: boolean;
  /**
   * Checks and keeps a credential, and names its owner. `accessToken` may be whatever the person
   * pasted. After a failure the person may try again.
   */
  accept: (credential: Credential) => Promise<string>;
  /** The same for the ID token that Google's button gives. */
  acceptGoogleToken: (idToken: string, clientId: string) => Promise<string>;
}

export interface PendingSignIn {
  url: string;
  lifetimeSeconds: number;
  notes: string[];
  /** Waits for what `accept` gave. Without this call, the page keeps no process alive. */
  finished(signal: AbortSignal | undefined): Promise<string>;
}

export interface SignInOutlook {
  status: 'ok' | 'warning';
  detail: string;
  next?: string;
}

/** Where a person hands over a token, so that it never passes through an agent. */
export interface SignInPage {
  /** Ends the sign-in that was open before, if any. */
  open(request: SignInRequest): Promise<PendingSignIn>;
  /** What is known to stand in the way of a sign-in, found without the network. */
  examine(): Promise<SignInOutlook[]>;
}
