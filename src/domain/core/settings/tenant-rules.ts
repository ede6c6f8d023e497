import type { Tenant } from '../../ports/tenant-registry.js';
import { aliasOf, originOf } from './origins.js';
import { refusal, type Policy } from './policy.js';

type TenantLists = Pick<Policy, 'allowedTenants' | 'readonlyTenants'>;

/** A host without a port stands for every port. */
function isNamed({ alias, origin }: Tenant, names: string[]): boolean {
  const spellings = [alias.toLowerCase(), aliasOf(origin), new URL(origin).hostname];
  return names.some((name) => spellings.includes(name.toLowerCase()) || originOf(name) === origin);
}

export const isTenantAllowed = (tenant: Tenant, { allowedTenants }: TenantLists): boolean =>
  !allowedTenants || isNamed(tenant, allowedTenants);

export function assertTenantAllowed(tenant: Tenant, policy: TenantLists): void {
  if (!isTenantAllowed(tenant, policy))
    throw refusal(`SUPPA_ALLOWED_TENANTS does not include ${tenant.alias}.`);
}

export function assertTenantWritable(
  tenant: Tenant,
  policy: TenantLists & Pick<Policy, 'mode'>,
): void {
  if (policy.mode === 'readonly') throw refusal('SUPPA_MODE=readonly forbids every write.');
  if (isNamed(tenant, policy.readonlyTenants)) {
    throw refusal(`SUPPA_READONLY_TENANTS forbids writing to ${tenant.alias}.`);
  }
}

/** The lists take aliases, so a new alias could move a tenant into one or out of one. */
export function assertAliasKeepsRules(tenant: Tenant, alias: string, policy: TenantLists): void {
  const lists = {
    SUPPA_ALLOWED_TENANTS: policy.allowedTenants ?? [],
    SUPPA_READONLY_TENANTS: policy.readonlyTenants,
  };
  for (const [setting, names] of Object.entries(lists)) {
    if (isNamed(tenant, names) !== isNamed({ ...tenant, alias }, names)) {
      throw refusal(`Calling ${tenant.alias} ${alias} would change what ${setting} means.`);
    }
  }
}
