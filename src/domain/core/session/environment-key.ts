import type { Credential, CredentialStore } from '../../ports/credential-store.js';

export interface EnvironmentKey {
  origin: string;
  credential: Credential;
  /** Where its successors go: a single-use refresh token in a variable works only once. */
  renewed: CredentialStore;
}

/** The environment's key at its own origin, and the stored credentials everywhere else. */
export function withEnvironmentKey(stored: CredentialStore, key: EnvironmentKey): CredentialStore {
  const storeOf = (origin: string): CredentialStore =>
    origin === key.origin ? key.renewed : stored;
  return {
    async read(origin) {
      if (origin !== key.origin) return stored.read(origin);
      const renewed = key.credential.refreshToken ? await key.renewed.read(origin) : undefined;
      return renewed ?? key.credential;
    },
    write: (origin, credential) => storeOf(origin).write(origin, credential),
    remove: (origin) => storeOf(origin).remove(origin),
  };
}
