import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';

// Synchronous, since a request opens several short values, and WebCrypto takes many times as long over each.

const CIPHER = 'aes-256-gcm';
export const [IV_BYTES, TAG_BYTES] = [12, 16];

export type Encrypted = Record<'iv' | 'tag' | 'text', Buffer>;

/** `bound` is not hidden, but the text opens only beside the same. */
export function encrypt(key: Buffer, plain: string, bound: string): Encrypted {
  const iv = randomBytes(IV_BYTES);
  const cipher = createCipheriv(CIPHER, key, iv).setAAD(Buffer.from(bound));
  const text = Buffer.concat([cipher.update(plain), cipher.final()]);
  return { iv, text, tag: cipher.getAuthTag() };
}

/** Nothing for another key's text, or one that was changed. */
export function decrypt(
  key: Buffer,
  { iv, tag, text }: Encrypted,
  bound: string,
): string | undefined {
  try {
    const cipher = createDecipheriv(CIPHER, key, iv, { authTagLength: TAG_BYTES });
    cipher.setAAD(Buffer.from(bound)).setAuthTag(tag);
    return Buffer.concat([cipher.update(text), cipher.final()]).toString();
  } catch {
    return undefined;
  }
}
