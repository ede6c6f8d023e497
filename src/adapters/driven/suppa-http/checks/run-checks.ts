import { hasCode, messageOf, SuppaError, unlessRefused } from '../../../../domain/base/errors.js';
import type { CallScope } from '../../../../domain/ports/suppa-api.js';
import type { CheckResult, TenantVerifier } from '../../../../domain/ports/tenant-verifier.js';
import type { HttpConnector } from '../http-connector.js';
import { AUTOMATION_CHECKS } from './automation-checks.js';
import { BUILDER_CHECKS } from './builder-checks.js';
import type { Check } from './check.js';
import { CUSTOM_FIELD_CHECKS } from './custom-field-checks.js';
import { CannotCheck, Differs } from './findings.js';
import { FORM_CHECKS } from './form-checks.js';
import { PAGE_CHECKS } from './page-checks.js';
import { Probe } from './probe.js';
import { QUERY_CHECKS } from './query-checks.js';
import { SCRATCH } from './scratch.js';
import { SEARCH_CHECKS } from './search-checks.js';
import { SIGN_IN_CHECKS } from './sign-in-checks.js';
import { TASK_CHECKS } from './task-checks.js';
import { TRIMMING_CHECKS } from './trimming-checks.js';
import { WRITE_CHECKS } from './write-checks.js';

export const CHECKS = [
  ...TRIMMING_CHECKS,
  ...QUERY_CHECKS,
  ...SEARCH_CHECKS,
  ...TASK_CHECKS,
  ...SIGN_IN_CHECKS,
  ...FORM_CHECKS,
  ...AUTOMATION_CHECKS,
  ...WRITE_CHECKS,
  ...PAGE_CHECKS,
  ...BUILDER_CHECKS,
  ...CUSTOM_FIELD_CHECKS,
];

type Verdict = Pick<CheckResult, 'result' | 'detail' | 'code' | 'affects'>;

function verdictOn(error: unknown, { affects }: Check): Verdict {
  // Without a tenant or a token there is nothing to report on.
  if (hasCode(error, 'not_signed_in', 'unauthorized', 'unreachable', 'cancelled')) throw error;
  // A refusal of this caller, or a bad moment, shows nothing about the platform.
  const showsNothing =
    error instanceof CannotCheck ||
    hasCode(error, 'forbidden', 'tenant_error', 'rate_limited', 'timeout', 'outcome_unknown');
  const code = error instanceof SuppaError ? { code: error.code } : {};
  if (showsNothing) return { result: 'not_checked', detail: messageOf(error), ...code };
  if (!(error instanceof Differs || error instanceof SuppaError)) throw error;
  const advice = hasCode(error, 'unconfirmed') ? error.next.replace(/^Run .*?\. /, ' ') : '';
  return { result: 'differs', detail: messageOf(error) + advice, ...code, affects };
}

async function verdictOf(check: Check, probe: Probe, write: boolean): Promise<Verdict> {
  if (check.writes && !write)
    return { result: 'not_checked', detail: 'It needs --write --confirm.' };
  if (check.writes && check.name !== 'builder') {
    // The builder's own check reports why, once.
    const scratch = await probe.scratch().catch(() => undefined);
    if (!scratch) return { result: 'not_checked', detail: `${SCRATCH} could not be prepared.` };
  }
  return check.run(probe).then(
    (): Verdict => ({ result: 'holds' }),
    (error: unknown) => verdictOn(error, check),
  );
}

export class HttpVerifier implements TenantVerifier {
  readonly scratchEntity = SCRATCH;

  constructor(private readonly connector: HttpConnector) {}

  async verify(scope: CallScope, { write }: { write: boolean }): Promise<CheckResult[]> {
    const { api, channel } = await this.connector.openWithChannel(scope);
    const probe = new Probe(api, channel);
    const results: CheckResult[] = [];
    try {
      for (const check of CHECKS) {
        const { name, belief, evidence } = check;
        results.push({ check: name, belief, evidence, ...(await verdictOf(check, probe, write)) });
      }
    } finally {
      await unlessRefused(probe.cleanUp());
    }
    return results;
  }
}
