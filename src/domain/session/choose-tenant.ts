import { invalidArgument } from '../errors.js';
import type { Tenant, TenantRegistry } from '../ports/tenant-registry.js';
import { quote } from '../text/quote.js';
import { aliasOf, DEFAULT_ORIGIN, originOf, PLATFORM_DOMAIN } from './origins.js';

/** `name` is an alias, a host or a URL. With none, the active tenant, or else the default. */
export async function chooseTenant(
  name: string | undefined,
  registry: TenantRegistry,
): Promise<Tenant> {
  const { tenants, active } = await registry.read();
  const wanted = name?.trim() ?? active ?? DEFAULT_ORIGIN;
  const aliased = tenants.find(({ alias }) => alias.toLowerCase() === wanted.toLowerCase());
  if (aliased) return aliased;

  const isBareName = /^[\w-]+$/.test(wanted) && wanted !== 'localhost';
  const origin = originOf(isBareName ? wanted + PLATFORM_DOMAIN : wanted);
  if (origin === undefined) {
    throw invalidArgument(
      `${quote(wanted)} is not a tenant.`,
      'Give an alias, a host or an https URL. Plain http works on loopback only.',
    );
  }
  return tenants.find((tenant) => tenant.origin === origin) ?? { alias: aliasOf(origin), origin };
}
