import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import type { JournalCipher } from '../../../domain/ports/team-store.js';
import { deriveKey, type Secrets } from './sealed-values.js';

const CIPHER = 'aes-256-gcm';
const [IV_BYTES, TAG_BYTES] = [12, 16];

/** The version of the envelope, and enough of a digest to tell which key it takes. */
const prefixOf = (secret: string): string =>
  `sealed1.${deriveKey(secret, 'journal key id').toString('hex').slice(0, 8)}.`;

/** A line at a time, since a change's text only grows. The first secret seals, and any opens. */
export function journalCipher([secret, ...others]: Secrets): JournalCipher {
  const keyOf = (one: string): { prefix: string; key: Buffer } => ({
    prefix: prefixOf(one),
    key: deriveKey(one, 'journal'),
  });
  const current = keyOf(secret);
  const keys = [current, ...others.map(keyOf)];

  function seal(line: string, place: string): string {
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv(CIPHER, current.key, iv).setAAD(Buffer.from(place));
    const text = Buffer.concat([cipher.update(line), cipher.final()]);
    return current.prefix + Buffer.concat([iv, cipher.getAuthTag(), text]).toString('base64');
  }

  /** A line of an earlier release is plain. One that cannot be opened stays so, and reads as damaged. */
  function open(line: string, place: string): string {
    const { prefix, key } = keys.find((one) => line.startsWith(one.prefix)) ?? {};
    if (!prefix || !key) return line;
    try {
      const bytes = Buffer.from(line.slice(prefix.length), 'base64');
      const cipher = createDecipheriv(CIPHER, key, bytes.subarray(0, IV_BYTES), {
        authTagLength: TAG_BYTES,
      });
      cipher.setAAD(Buffer.from(place)).setAuthTag(bytes.subarray(IV_BYTES, IV_BYTES + TAG_BYTES));
      return Buffer.concat([
        cipher.update(bytes.subarray(IV_BYTES + TAG_BYTES)),
        cipher.final(),
      ]).toString();
    } catch {
      return line;
    }
  }

  function reseal(line: string, place: string): string {
    const opened = line.startsWith(current.prefix) ? line : open(line, place);
    return opened.startsWith('sealed') ? line : seal(opened, place);
  }

  const byLine =
    (change: typeof seal): typeof seal =>
    (text, place) =>
      text
        .split('\n')
        .map((line) => line && change(line, place))
        .join('\n');
  return { seal: byLine(seal), open: byLine(open), reseal: byLine(reseal) };
}
