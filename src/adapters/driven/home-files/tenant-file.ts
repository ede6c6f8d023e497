import { join } from 'node:path';
import * as z from 'zod';
import { originOf } from '../../../domain/core/settings/origins.js';
import type { KnownTenants, TenantRegistry } from '../../../domain/ports/tenant-registry.js';
import { fileLocks } from './file-locks.js';
import { predecessorTenants, withInherited } from './predecessor-tenants.js';
import { StoredFile } from './stored-file.js';

const origin = z.string().refine((text) => originOf(text) === text);

const shape = z.object({
  active: origin.optional(),
  tenants: z.array(z.object({ alias: z.string(), origin })),
});

/** It writes `registry.json`, and also knows the tenants of the 1.x release. */
export function tenantFile(home: string): TenantRegistry {
  const file = new StoredFile(join(home, 'registry.json'), 1, shape);
  const readOwn = async (): Promise<KnownTenants> => {
    const saved = await file.read();
    return { tenants: saved?.tenants ?? [], active: saved?.active };
  };
  return {
    async read() {
      const { tenants, active } = await readOwn();
      return { tenants: withInherited(tenants, predecessorTenants(home).tenants), active };
    },
    activate: (tenant) =>
      fileLocks(home).hold('registry', async () => {
        const others = (await readOwn()).tenants.filter((known) => known.origin !== tenant.origin);
        await file.write({ active: tenant.origin, tenants: [...others, tenant] });
      }),
  };
}
