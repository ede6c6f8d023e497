import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { decodeText } from '../../../domain/base/text/decode.js';
import { aliasOf, freeAliasOf, originOf } from '../../../domain/core/settings/origins.js';
import type { Tenant } from '../../../domain/ports/tenant-registry.js';

const fileShape = z.record(z.string(), z.unknown());
const entryShape = z.object({
  base_url: z.string(),
  alias: z.string().optional(),
  host: z.string().optional(),
});

export interface PredecessorTenants {
  path: string;
  tenants: Tenant[];
  /** False if the file, or an entry in it, had to be passed over. */
  isWhole: boolean;
}

/** An entry is filed under its host, or in early builds under its alias, with the host inside. */
function tenantOf([key, value]: [string, unknown]): Tenant | undefined {
  const entry = entryShape.safeParse(value).data;
  const origin = entry && originOf(entry.base_url);
  if (!entry || origin === undefined) return undefined;
  const alias = entry.host === undefined ? (entry.alias ?? key.replace(/\..*/s, '')) : key;
  // An alias that reads as an address would draw the calls that are meant for that address.
  return { alias: /^[\p{L}\p{N}_-]+$/u.test(alias) ? alias : aliasOf(origin), origin };
}

/** The 1.x release may still run beside this one, so its file is only read, and may stop nothing. */
export function predecessorTenants(home: string): PredecessorTenants {
  const path = join(home, 'tenants.json');
  try {
    const entries = fileShape.parse(JSON.parse(decodeText(readFileSync(path), path)));
    const found = Object.entries(entries).map(tenantOf);
    return {
      path,
      tenants: found.filter((one) => one !== undefined),
      isWhole: !found.includes(undefined),
    };
  } catch {
    return { path, tenants: [], isWhole: !existsSync(path) };
  }
}

/** An alias in use keeps its meaning, and a tenant that was given a name here keeps that name. */
export function withInherited(saved: Tenant[], inherited: Tenant[]): Tenant[] {
  const known = new Map(saved.map((tenant) => [tenant.origin, tenant]));
  for (const { alias, origin } of inherited) {
    const own = known.get(origin);
    if (own && own.alias !== aliasOf(origin)) continue;
    const others = [...known.values()].filter((one) => one !== own);
    const isTaken = others.some((one) => one.alias.toLowerCase() === alias.toLowerCase());
    known.set(origin, { alias: isTaken ? freeAliasOf(origin, others) : alias, origin });
  }
  return [...known.values()];
}
