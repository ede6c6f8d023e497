import type { JournalCipher } from '../../../domain/ports/team-store.js';
import { decrypt, encrypt, IV_BYTES, TAG_BYTES } from './aes-gcm.js';
import { deriveKey, type Secrets } from './sealed-values.js';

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
    const { iv, tag, text } = encrypt(current.key, line, place);
    return current.prefix + Buffer.concat([iv, tag, text]).toString('base64');
  }

  /** A line of an earlier release is plain. One that cannot be opened stays so, and reads as damaged. */
  function open(line: string, place: string): string {
    const { prefix, key } = keys.find((one) => line.startsWith(one.prefix)) ?? {};
    if (!prefix || !key) return line;
    const bytes = Buffer.from(line.slice(prefix.length), 'base64');
    const [iv, rest] = [bytes.subarray(0, IV_BYTES), bytes.subarray(IV_BYTES)];
    return (
      decrypt(
        key,
        { iv, tag: rest.subarray(0, TAG_BYTES), text: rest.subarray(TAG_BYTES) },
        place,
      ) ?? line
    );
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
