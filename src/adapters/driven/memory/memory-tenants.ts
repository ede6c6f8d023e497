import type { KnownTenants, TenantRegistry } from '../../../domain/ports/tenant-registry.js';

export function memoryTenants(): TenantRegistry {
  let known: KnownTenants = { tenants: [], active: undefined };
  return {
    read: async () => known,
    async activate(tenant) {
      const others = known.tenants.filter(({ origin }) => origin !== tenant.origin);
      known = { tenants: [...others, tenant], active: tenant.origin };
    },
  };
}
