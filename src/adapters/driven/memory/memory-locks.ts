import { Turns } from '../../../domain/base/turns.js';
import type { Locks } from '../../../domain/ports/locks.js';

/** Holds within this process alone. */
export const memoryLocks = (): Locks => new Turns();
