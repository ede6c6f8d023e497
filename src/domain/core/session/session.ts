import type { Credential, CredentialStore } from '../../ports/credential-store.js';
import type { Locks } from '../../ports/locks.js';
import type { Releases } from '../../ports/releases.js';
import type { SignInPage } from '../../ports/sign-in-page.js';
import type { Entrance, SuppaApi, SuppaConnector } from '../../ports/suppa-api.js';
import type { Tenant } from '../../ports/tenant-registry.js';
import { freeAliasOf } from '../settings/origins.js';
import type { CoreSettings } from '../settings/settings.js';
import {
  assertAliasKeepsRules,
  assertTenantAllowed,
  isTenantAllowed,
} from '../settings/tenant-rules.js';
import type { Installation } from './installation.js';
import type { Choice, TenantChoice } from './tenant-choice.js';
import { expiryOf, tokenFacts, type TokenFacts } from './token-facts.js';

export interface SessionParts {
  settings: CoreSettings;
  connector: SuppaConnector;
  tenants: TenantChoice;
  /** What sign-ins have saved. */
  stored: CredentialStore;
  /** The same, under the environment's key. */
  credentials: CredentialStore;
  locks: Locks;
  signInPage: SignInPage;
  releases: Releases;
  installation: Installation;
}

export interface SessionOptions {
  /** An alias, a host or a URL. It pins the call: no argument can name another tenant. */
  tenant?: string | undefined;
  signal?: AbortSignal | undefined;
  /** The caller's own token, in place of any that is stored. */
  token?: string | undefined;
  /** Names the MCP connection, so that `undo` can tell its changes from another window's. */
  connection?: string | undefined;
  /** Gives `login` a token, in place of the browser. It is no argument, so no agent can pass one. */
  readToken?: (() => Promise<string>) | undefined;
  /** Shows a person something while the call still runs, such as a sign-in link. */
  onNotice?: ((text: string) => void) | undefined;
}

export interface TokenReport extends TokenFacts {
  source: 'environment' | 'store';
  renews: boolean;
  /** When the refresh token runs out, if that is known. */
  renewsUntil?: Date | undefined;
}

/** The lock under which a tenant's credential changes. */
export const credentialLock = (origin: string): string => `credential ${origin}`;

/** Tenants and sign-ins, as one call sees them. No stored token comes out of it. */
export class Session {
  readonly installation: Installation;
  readonly releases: Releases;
  readonly tenants: TenantChoice;
  readonly signInPage: SignInPage;

  constructor(
    private readonly parts: SessionParts,
    readonly options: SessionOptions,
  ) {
    this.installation = parts.installation;
    this.releases = parts.releases;
    this.tenants = parts.tenants;
    this.signInPage = parts.signInPage;
  }

  /** The current tenant may be one that is not allowed, or nobody could switch away from it. */
  async choose(name?: string): Promise<Choice> {
    const choice = await this.tenants.choose(name, this.options.tenant);
    if (name !== undefined) assertTenantAllowed(choice.tenant, this.parts.settings);
    return choice;
  }

  assertMaySignIn(tenant: Tenant, alias = tenant.alias): void {
    assertTenantAllowed(tenant, this.parts.settings);
    assertAliasKeepsRules(tenant, alias, this.parts.settings);
  }

  /** Those in the registry, the environment's and the current one. Under a pin, only that. */
  async knownTenants(): Promise<Tenant[]> {
    const { tenant, by } = await this.choose();
    if (by === '--tenant') return [tenant];
    const { baseUrl, keyOrigin } = this.parts.settings;
    const origins = [tenant.origin, baseUrl, keyOrigin].filter((origin) => origin !== undefined);
    const { tenants } = await this.tenants.registry.read();
    const unsaved = [...new Set(origins)].filter(
      (one) => !tenants.some(({ origin }) => origin === one),
    );
    return [
      ...tenants,
      ...unsaved.map((origin) => ({ alias: freeAliasOf(origin, tenants), origin })),
    ].filter((one) => isTenantAllowed(one, this.parts.settings));
  }

  hasEnvironmentKey({ origin }: Tenant): boolean {
    return origin === this.parts.settings.keyOrigin;
  }

  async tokenOf(tenant: Tenant): Promise<TokenReport | undefined> {
    const credential = await this.parts.credentials.read(tenant.origin);
    if (!credential) return undefined;
    return {
      ...tokenFacts(credential.accessToken),
      ...(credential.accessToken === '' && { kind: 'user' }),
      expiresAt: expiryOf(credential.accessToken, credential.expiresAt),
      renewsUntil: expiryOf(credential.refreshToken ?? '', credential.refreshExpiresAt),
      source: this.hasEnvironmentKey(tenant) ? 'environment' : 'store',
      renews: credential.refreshToken !== undefined,
    };
  }

  /** With `token`, the call's signal is left out: a sign-in may outlive the call that began it. */
  connect(tenant: Tenant, token?: string): Promise<SuppaApi> {
    const signal = token === undefined ? this.options.signal : undefined;
    return this.parts.connector.open({ tenant, token, signal, note: () => undefined });
  }

  /** Without the call's signal, for the same reason. */
  async entrance(tenant: Tenant): Promise<Entrance> {
    const scope = { tenant, token: undefined, signal: undefined, note: () => undefined };
    return (await this.parts.connector.open(scope)).entrance;
  }

  /** Fails if the store is out of order. */
  async hasStored({ origin }: Tenant): Promise<boolean> {
    return (await this.parts.stored.read(origin)) !== undefined;
  }

  store({ origin }: Tenant, credential: Credential | undefined): Promise<void> {
    const { locks, stored } = this.parts;
    // A renewal that is under way would otherwise bring the old credential back.
    return locks.hold(credentialLock(origin), () =>
      credential ? stored.write(origin, credential) : stored.remove(origin),
    );
  }
}
