import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { CredentialStore } from '../../../domain/ports/credential-store.js';
import { credentialShape } from '../../../domain/ports/credential-store.js';
import { StoredFile } from './stored-file.js';

const CIPHER = 'aes-256-gcm';
const shape = z.object({ iv: z.base64(), tag: z.base64(), data: z.base64() });

const bytes = (base64: string): Buffer => Buffer.from(base64, 'base64');

/**
 * What SUPPA_REFRESH_TOKEN was exchanged for, encrypted with that token. CI has no keychain, and
 * this way the file tells nothing to anyone who does not hold the variable already.
 */
export function sealedCredentials(home: string, secret: string): CredentialStore {
  const derive = (purpose: string): Buffer => createHmac('sha256', secret).update(purpose).digest();
  const fileOf = (origin: string): StoredFile<z.output<typeof shape>> => {
    const name = derive(`name ${origin}`).toString('hex', 0, 16);
    return new StoredFile(join(home, 'renewed', `${name}.json`), 1, shape);
  };
  return {
    async read(origin) {
      const file = fileOf(origin);
      const sealed = await file.read();
      if (!sealed) return undefined;
      try {
        const cipher = createDecipheriv(CIPHER, derive('key'), bytes(sealed.iv));
        cipher.setAuthTag(bytes(sealed.tag));
        const text = Buffer.concat([cipher.update(bytes(sealed.data)), cipher.final()]).toString();
        return credentialShape.parse(JSON.parse(text));
      } catch {
        throw file.unusable('its content is damaged');
      }
    },
    async write(origin, credential) {
      const iv = randomBytes(12);
      const cipher = createCipheriv(CIPHER, derive('key'), iv);
      const data = Buffer.concat([cipher.update(JSON.stringify(credential)), cipher.final()]);
      await fileOf(origin).write({
        iv: iv.toString('base64'),
        tag: cipher.getAuthTag().toString('base64'),
        data: data.toString('base64'),
      });
    },
    remove: (origin) => rm(fileOf(origin).path, { force: true }),
  };
}
