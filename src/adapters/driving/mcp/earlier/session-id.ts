import { randomUUID } from 'node:crypto';
import type { Abilities } from '../abilities.js';

const SESSION_ID = /^1\.([01])([01])\.[\da-f-]{36}$/;

/**
 * A host says what it can do only at `initialize`, and hands this back with each later request. It
 * grants nothing that the host could not have claimed there, so it is neither signed nor stored.
 */
export const sessionIdFor = ({ asks, showsCards }: Abilities): string =>
  `1.${Number(asks)}${Number(showsCards)}.${randomUUID()}`;

export function abilitiesIn(sessionId: string): Abilities | undefined {
  const match = SESSION_ID.exec(sessionId);
  return match ? { asks: match[1] === '1', showsCards: match[2] === '1' } : undefined;
}
