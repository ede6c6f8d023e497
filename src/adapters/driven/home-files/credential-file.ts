import { join } from 'node:path';
import * as z from 'zod';
import type { Credential, CredentialStore } from '../../../domain/ports/credential-store.js';
import { credentialShape } from '../../../domain/ports/credential-store.js';
import { fileLocks } from './file-locks.js';
import { StoredFile } from './stored-file.js';

const shape = z.object({ credentials: z.record(z.string(), credentialShape) });

/** For machines with no keychain. The tokens are in plain text, guarded by the file's mode alone. */
export function credentialFile(home: string): CredentialStore {
  const file = new StoredFile(join(home, 'credentials.json'), 1, shape);
  const all = async (): Promise<Map<string, Credential>> =>
    new Map(Object.entries((await file.read())?.credentials ?? {}));
  const change = (edit: (credentials: Map<string, Credential>) => unknown): Promise<void> =>
    fileLocks(home).hold('credential file', async () => {
      const credentials = await all();
      edit(credentials);
      await file.write({ credentials: Object.fromEntries(credentials) });
    });
  return {
    read: async (origin) => (await all()).get(origin),
    write: (origin, credential) => change((credentials) => credentials.set(origin, credential)),
    remove: (origin) => change((credentials) => credentials.delete(origin)),
  };
}
