import { invalidArgument, SuppaError } from '../../base/errors.js';
import { quote } from '../../base/text/quote.js';
import type { KnownTenants, Tenant, TenantRegistry } from '../../ports/tenant-registry.js';
import { DEFAULT_ORIGIN, freeAliasOf, originOf, PLATFORM_DOMAIN } from '../settings/origins.js';

export type ChosenBy =
  '--tenant' | 'tenant' | 'use_tenant' | 'SUPPA_BASE_URL' | 'registry' | 'default';

export interface Choice {
  tenant: Tenant;
  by: ChosenBy;
}

/** `name` is an alias, a host or a URL. */
function tenantNamed(name: string, tenants: Tenant[]): Tenant {
  const wanted = name.trim();
  const aliased = tenants.find(({ alias }) => alias.toLowerCase() === wanted.toLowerCase());
  if (aliased) return aliased;

  const isBareName = /^[\w-]+$/.test(wanted) && wanted !== 'localhost';
  const isAlias = /^[\p{L}\p{N}_-]+$/u.test(wanted) && /\P{ASCII}/u.test(wanted);
  const origin = isAlias ? undefined : originOf(isBareName ? wanted + PLATFORM_DOMAIN : wanted);
  if (origin === undefined) {
    // A URL can hold a password.
    const shown = wanted.includes('@') ? 'An address with a user name' : quote(wanted);
    throw invalidArgument(
      `${shown} is not a tenant.`,
      'Give an alias from list_tenants, a host or an https URL. Plain http works on loopback only.',
    );
  }
  return (
    tenants.find((tenant) => tenant.origin === origin) ?? {
      alias: freeAliasOf(origin, tenants),
      origin,
    }
  );
}

/**
 * Which tenant this process talks to. It decides from the registry as it was at the start, so that
 * no other process can move it to another tenant halfway through a job.
 */
export class TenantChoice {
  private used: Tenant | undefined;

  constructor(
    readonly registry: TenantRegistry,
    private readonly baseUrl: string | undefined,
    private atStart?: KnownTenants,
  ) {}

  async current(pinned: string | undefined): Promise<Choice> {
    const { tenants, active } = (this.atStart ??= await this.registry.read());
    const choice = (name: string, by: ChosenBy): Choice => ({
      tenant: tenantNamed(name, tenants),
      by,
    });
    if (pinned !== undefined) return choice(pinned, '--tenant');
    if (this.used) return { tenant: this.used, by: 'use_tenant' };
    if (this.baseUrl !== undefined) return choice(this.baseUrl, 'SUPPA_BASE_URL');
    return active === undefined ? choice(DEFAULT_ORIGIN, 'default') : choice(active, 'registry');
  }

  /** The tenant that a caller names, or else the current one. */
  async choose(name: string | undefined, pinned: string | undefined): Promise<Choice> {
    const current = await this.current(pinned);
    if (name === undefined) return current;
    const tenant = tenantNamed(name, (await this.registry.read()).tenants);
    if (tenant.origin === current.tenant.origin) return current;
    if (pinned === undefined) return { tenant, by: 'tenant' };
    throw new SuppaError(
      'refused_by_policy',
      `Calls are pinned to ${current.tenant.alias}, so ${tenant.alias} is out of reach.`,
      'Only a start without --tenant and --sandbox can use other tenants.',
    );
  }

  /** For the rest of this process. */
  use(tenant: Tenant): void {
    this.used = tenant;
  }

  /** For this process and for those that start later. */
  async activate(tenant: Tenant): Promise<void> {
    await this.registry.activate(tenant);
    this.atStart = { ...(await this.registry.read()), active: tenant.origin };
  }
}
