import type { ErrorCode } from '../base/errors.js';
import type { CallScope } from './suppa-api.js';

/**
 * How well a fact about the platform is known. `documented`: in the vendor's published notes.
 * `described`: its behaviour is known, but not the whole request. `assumed`: our guess.
 */
export type Evidence = 'documented' | 'described' | 'assumed';

export type CheckResult = {
  check: string;
  belief: string;
  evidence: Evidence;
  result: 'holds' | 'differs' | 'not_checked';
  /** What was seen instead, or why nothing could be seen. */
  detail?: string;
  /** Set where a request failed, rather than answered with something else. */
  code?: ErrorCode;
  /** The operations that rely on a belief that does not hold. */
  affects?: string[];
};

/** Tests our beliefs about the platform against one tenant. */
export interface TenantVerifier {
  /** The one entity in which a verification ever writes. */
  scratchEntity: string;
  verify(scope: CallScope, options: { write: boolean }): Promise<CheckResult[]>;
}
