import { stringify } from 'safe-stable-stringify';
import { digestOf } from '../../base/text/digest.js';

export const PREVIEW_LIFE_MS = 86_400_000;

/** When a preview was made, and what tells it from another of the same change. */
export type Stamp = { time: number; nonce: string };

const PREVIEW_ID = /^([\da-z]{1,9})-([\da-f]{6})[\da-f]{16}$/;

export const newStamp = (now: Date): Stamp => ({
  time: now.getTime(),
  nonce: crypto.randomUUID().slice(0, 6),
});

export function stampOf(id: string): Stamp | undefined {
  const [, time, nonce] = PREVIEW_ID.exec(id) ?? [];
  return time === undefined || nonce === undefined
    ? undefined
    : { time: parseInt(time, 36), nonce };
}

export const hasExpired = ({ time }: Pick<Stamp, 'time'>, now: Date): boolean =>
  now.getTime() - time > PREVIEW_LIFE_MS;

/**
 * The id carries its stamp, and signs that together with the call and the change's fingerprint. So
 * a server that stores nothing can tell whether a plan is the one that was previewed. Over HTTP
 * `key` is the caller's token, which no agent sees.
 */
export async function previewIdOf(
  stamp: Stamp,
  signed: { key: string | undefined; call: string; fingerprint: string },
): Promise<string> {
  const signature = await digestOf(stringify([signed.key, stamp, signed.call, signed.fingerprint]));
  return `${stamp.time.toString(36)}-${stamp.nonce}${signature}`;
}
