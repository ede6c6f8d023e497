import type { Evidence } from '../../../../domain/ports/tenant-verifier.js';
import type { Probe } from './probe.js';

/** One belief about the platform, and the way to see whether it holds. */
export interface Check {
  name: string;
  belief: string;
  evidence: Evidence;
  /** The operations that rely on it. */
  affects: string[];
  /** A check that writes may do so only through `probe.scratch()`. */
  writes?: true;
  run: (probe: Probe) => Promise<void>;
}
