import { setTimeout } from 'node:timers/promises';
import type { Clock } from '../../../domain/ports/clock.js';

export const systemClock: Clock = {
  now: () => new Date(),
  sleep: (milliseconds, signal) => setTimeout(milliseconds, undefined, { signal }),
};
