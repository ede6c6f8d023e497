import { createApp } from './app.js';
import type { AppOptions } from './app.js';
import { Credentials } from './credentials.js';
import { dialectsNamed } from './dialects.js';
import { listen, type Listener } from './http/listen.js';
import type { Sizes } from './seed/growth.js';
import { seedTenant } from './seed/seed-tenant.js';
import { CALLER_ID } from './seed/seeder.js';
import type { Tenant } from './store/tenant.js';
import { createV1App } from './v1/app.js';

export type { SeenRequest } from './http/base-app.js';

export interface SandboxOptions extends AppOptions, Sizes {
  /** 0, the default, picks a free port. */
  port?: number;
  /** The size of the Deals entity. */
  rows?: number;
  now?: () => Date;
  /** Names from `DIALECTS`, or `all`. */
  dialects?: readonly string[];
}

export interface Sandbox {
  url: string;
  /** The JWT of user 1. */
  token: string;
  /** What answers at `url`. */
  app: Listener['app'];
  integratorKey: string;
  v1Url: string;
  v1Token: string;
  tokenFor: (userId: number, expiresAt?: Date) => string;
  /** Goes back to the seed. */
  reset: () => void;
  close: () => Promise<void>;
}

/** Starts a 2.0 tenant and a 1.0 tenant on loopback. Both live in memory only. */
export async function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const { port = 0, rows = 200, now = () => new Date() } = options;
  const dialects = dialectsNamed(options.dialects ?? []);
  let tenant = seedTenant(now, rows, dialects, options);
  // A copy takes a tenth of the time of seeding. Only a sandbox that is reset pays for keeping one.
  let seed: { at: number; tenant: Tenant } | undefined;
  const main = await listen(port, (url) => createApp(new Credentials(url), () => tenant, options));
  const credentials = new Credentials(main.url);
  const v1 = await listen(0, () => createV1App(credentials.v1Token, options)).catch(
    async (error: unknown) => {
      await main.close();
      throw error;
    },
  );
  return {
    url: main.url,
    app: main.app,
    token: credentials.tokenFor(CALLER_ID),
    integratorKey: credentials.integratorKey,
    v1Url: v1.url,
    v1Token: credentials.v1Token,
    tokenFor: (userId, expiresAt) => credentials.tokenFor(userId, expiresAt),
    reset: () => {
      const at = now().getTime();
      if (seed?.at !== at) seed = { at, tenant: seedTenant(now, rows, dialects, options) };
      tenant = seed.tenant.copy();
    },
    close: async () => {
      await Promise.all([main.close(), v1.close()]);
    },
  };
}
