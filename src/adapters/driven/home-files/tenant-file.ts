import { join } from 'node:path';
import * as z from 'zod';
import type { KnownTenants, TenantRegistry } from '../../../domain/ports/tenant-registry.js';
import { originOf } from '../../../domain/session/origins.js';
import { fileLocks } from './file-locks.js';
import { StoredFile } from './stored-file.js';

const origin = z.string().refine((text) => originOf(text) === text);

const shape = z.object({
  active: origin.optional(),
  tenants: z.array(z.object({ alias: z.string(), origin })),
});

/** Not `tenants.json`: that is the 1.x release's, which may still run beside this one. */
export function tenantFile(home: string): TenantRegistry {
  const file = new StoredFile(join(home, 'registry.json'), 1, shape);
  const read = async (): Promise<KnownTenants> => {
    const saved = await file.read();
    return { tenants: saved?.tenants ?? [], active: saved?.active };
  };
  return {
    read,
    activate: (tenant) =>
      fileLocks(home).hold('registry', async () => {
        const others = (await read()).tenants.filter((known) => known.origin !== tenant.origin);
        await file.write({ active: tenant.origin, tenants: [...others, tenant] });
      }),
  };
}
