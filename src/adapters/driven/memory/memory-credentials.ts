import type { Credential, CredentialStore } from '../../../domain/ports/credential-store.js';

export function memoryCredentials(initial: Record<string, Credential> = {}): CredentialStore {
  const credentials = new Map(Object.entries(initial));
  return {
    read: async (origin) => credentials.get(origin),
    write: async (origin, credential) => void credentials.set(origin, credential),
    remove: async (origin) => void credentials.delete(origin),
  };
}
