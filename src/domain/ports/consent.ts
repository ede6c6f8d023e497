import type { Credential } from './credential-store.js';

/** Each includes those before it. `write` is for data, and `admin` for schemas, forms and automations. */
export const ACCESSES = ['read', 'write', 'admin'] as const;

export type Access = (typeof ACCESSES)[number];

export const lesserOf = (a: Access, b: Access): Access =>
  ACCESSES.indexOf(a) < ACCESSES.indexOf(b) ? a : b;

/** Whole pages, each for the `Accept-Language` of a request. */
export interface ServerPages {
  /** What the server is, and how to add `url` to a host. */
  home(acceptedLanguage: string, url: string): Promise<string>;
  away(acceptedLanguage: string): Promise<string>;
  /** For a request that cannot be sent back to its host. */
  refused(acceptedLanguage: string, detail: string): Promise<string>;
}

/** Whose token it is. `key` stays the same from one sign-in to the next. */
export type Owner = { key: string; name: string };

/** A host's request to act for a person, on a team's server. */
export interface Consent {
  /** The host's own word. */
  clientName: string | undefined;
  /** Where its description is published, which it cannot make up. */
  clientHost: string | undefined;
  redirectUri: string;
  /** The most that the host asks for. */
  asksFor: Access;
  /** `mark` tells this person from whoever may sign in next, in another tab. */
  signedIn: { name: string; mark: string } | undefined;
  /** What the last step left for the next page to say. */
  remark: string | undefined;
  leaveRemark(text: string | undefined): Promise<void>;
  /** False for a person whom the administrator keeps out. */
  signIn(credential: Credential, owner: Owner): Promise<boolean>;
  signOut(): Promise<void>;
  /** Each gives the address that the browser goes to. Nothing is allowed unless the person with that mark is signed in. */
  allow(access: Access, mark: string | undefined): Promise<string | undefined>;
  deny(): Promise<string>;
}
