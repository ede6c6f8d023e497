import type { Credential } from './credential-store.js';

export type Access = 'read' | 'write';

/** Whose token it is. `key` stays the same from one sign-in to the next. */
export type Owner = { key: string; name: string };

/** A host's request to act for a person, on a team's server. */
export interface Consent {
  /** The host's own word. */
  clientName: string | undefined;
  /** Where its description is published, which it cannot make up. */
  clientHost: string | undefined;
  redirectUri: string;
  asksToWrite: boolean;
  signedInAs: string | undefined;
  signIn(credential: Credential, owner: Owner): Promise<void>;
  signOut(): Promise<void>;
  /** Each gives the address that the browser goes to. Nobody can allow before signing in. */
  allow(access: Access): Promise<string | undefined>;
  deny(): Promise<string>;
}
