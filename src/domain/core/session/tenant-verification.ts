import type { JsonObject } from '../../base/json.js';
import type { Tenant } from '../../ports/tenant-registry.js';
import type { CheckResult, TenantVerifier } from '../../ports/tenant-verifier.js';
import { assertAllowed, refusal } from '../settings/policy.js';
import type { CoreSettings } from '../settings/settings.js';
import { assertTenantAllowed, assertTenantWritable } from '../settings/tenant-rules.js';
import type { TenantChoice } from './tenant-choice.js';

export interface VerifyOptions {
  tenant?: string | undefined;
  write: boolean;
  confirm: boolean;
  signal?: AbortSignal | undefined;
}

export type Verification = Record<CheckResult['result'], number> & {
  tenant: Tenant['alias'];
  /** Nothing differs, and something was seen to hold. */
  passed: boolean;
  /** What `write` would do, when it was asked for without `confirm`. */
  confirmation_required?: string;
  checks: CheckResult[];
};

/** For sending to the maintainers. The tenant's name goes, and so do the details, which may quote it. */
export function anonymousReport(
  { passed, holds, differs, not_checked, checks }: Verification,
  release: string,
): JsonObject {
  const results = checks.map(({ check, evidence, result, code }) => ({
    check,
    evidence,
    result,
    code,
  }));
  return { version: 1, release, passed, holds, differs, not_checked, checks: results };
}

export class TenantVerification {
  constructor(
    private readonly verifier: TenantVerifier,
    private readonly tenants: TenantChoice,
    private readonly settings: CoreSettings,
  ) {}

  async run({ write, confirm, signal, ...options }: VerifyOptions): Promise<Verification> {
    const { tenant } = await this.tenants.current(options.tenant);
    assertTenantAllowed(tenant, this.settings);
    this.assertUnrestricted(tenant, write);
    const scope = { tenant, signal, note: () => undefined };
    const checks = await this.verifier.verify(scope, { write: write && confirm });
    const count = (result: CheckResult['result']): number =>
      checks.filter((check) => check.result === result).length;
    const warning =
      `--write creates the entity ${this.verifier.scratchEntity} on ${tenant.alias} if it is absent, ` +
      'with a tabular part, an enum and custom fields, and touches nothing else. They stay until an administrator removes them.';
    return {
      tenant: tenant.alias,
      passed: count('differs') === 0 && count('holds') > 0,
      holds: count('holds'),
      differs: count('differs'),
      not_checked: count('not_checked'),
      ...(write && !confirm && { confirmation_required: warning }),
      checks,
    };
  }

  /** The checks look at the wire itself, beneath the guards that other calls pass. */
  private assertUnrestricted(tenant: Tenant, write: boolean): void {
    const { allowedEntities, deniedEntities, deniedFields, writableEntities, confirm } =
      this.settings;
    // The checks that write also soft-delete, so they need every permission.
    if (write)
      assertAllowed('verify-tenant --write', { effect: 'delete', structural: true }, this.settings);
    if (write) assertTenantWritable(tenant, this.settings);
    const setting = [
      allowedEntities && 'SUPPA_ALLOWED_ENTITIES',
      deniedEntities.length > 0 && 'SUPPA_DENIED_ENTITIES',
      deniedFields.length > 0 && 'SUPPA_DENIED_FIELDS',
      write && writableEntities && 'SUPPA_WRITABLE_ENTITIES',
      write && confirm === 'person' && 'SUPPA_CONFIRM=person',
    ].find((name) => typeof name === 'string');
    if (setting !== undefined)
      throw refusal(`verify-tenant cannot keep to ${setting}, so it does not run.`);
  }
}
