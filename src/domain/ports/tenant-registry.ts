export type Tenant = {
  alias: string;
  /** Scheme, host and port, with no trailing slash. */
  origin: string;
};

export interface KnownTenants {
  tenants: Tenant[];
  /** Origin of the tenant to use when nothing else names one. */
  active: string | undefined;
}

export interface TenantRegistry {
  read(): Promise<KnownTenants>;
  /** Adds the tenant, or renames the one at its origin, and makes it the active one. */
  activate(tenant: Tenant): Promise<void>;
}
