import { createHmac } from 'node:crypto';
import { CompactEncrypt, compactDecrypt } from 'jose';
import * as z from 'zod';
import { SuppaError } from '../../../domain/base/errors.js';
import type { SharedValues } from '../../../domain/ports/team-store.js';

const VERSION = 1;
const envelope = z.object({ version: z.literal(VERSION), key: z.string(), value: z.string() });

export const deriveKey = (secret: string, purpose: string): Buffer =>
  createHmac('sha256', secret).update(purpose).digest();

/**
 * Values under encryption, and keys under a hash, since a token is its own key. Whoever reads the
 * store without the secret learns no token of ours or of Suppa's.
 */
export function sealedValues(plain: SharedValues, secret: string): SharedValues {
  const cipherKey = deriveKey(secret, 'values');
  const nameOf = (key: string): string => deriveKey(secret, `name ${key}`).toString('base64url');
  const seal = (key: string, value: string): Promise<string> =>
    new CompactEncrypt(Buffer.from(JSON.stringify({ version: VERSION, key, value })))
      .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
      .encrypt(cipherKey);

  async function open(key: string, sealed: string): Promise<string> {
    const opened = await compactDecrypt(sealed, cipherKey).then(
      ({ plaintext }) => envelope.safeParse(JSON.parse(Buffer.from(plaintext).toString())).data,
      () => undefined,
    );
    // The key is inside, so that one caller's value cannot be copied over another's.
    if (opened?.key === key) return opened.value;
    throw new SuppaError(
      'invalid_setting',
      'A stored sign-in is damaged, or comes from a later release.',
      'Sign in again, or run the release that wrote it.',
    );
  }

  return {
    async get(key) {
      const sealed = await plain.get(nameOf(key));
      return sealed === undefined ? undefined : open(key, sealed);
    },
    set: async (key, value, seconds) => plain.set(nameOf(key), await seal(key, value), seconds),
    add: async (key, value, seconds) => plain.add(nameOf(key), await seal(key, value), seconds),
    remove: (key) => plain.remove(nameOf(key)),
  };
}
