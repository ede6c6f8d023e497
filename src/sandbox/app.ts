import type { Hono } from 'hono';
import type { Credentials } from './credentials.js';
import { createBaseApp, type TransportOptions } from './http/base-app.js';
import type { SandboxEnv } from './http/env.js';
import { addAuthRoutes } from './routes/auth.js';
import { addBuilderUpdateRoutes } from './routes/builder-updates.js';
import { addBuilderRoutes } from './routes/builder.js';
import { addCustomFieldRoutes } from './routes/custom-fields.js';
import { addCustomOrderRoute } from './routes/custom-order.js';
import { addDeletionRoutes } from './routes/deletion.js';
import { addDownloadRoutes } from './routes/downloads.js';
import { addEnumRoute } from './routes/enums.js';
import { addFileRoutes } from './routes/files.js';
import { addGoogleStandIn } from './routes/google-stand-in.js';
import { addReadRoutes } from './routes/reads.js';
import { addSchemaRoutes } from './routes/schema.js';
import { addSignInRoutes } from './routes/sign-in.js';
import { addWriteRoutes } from './routes/writes.js';
import type { Tenant } from './store/tenant.js';

export interface AppOptions extends TransportOptions {
  /** Cuts longer pages short without saying so. */
  maxPageSize?: number;
}

/** The default of Express, the commonest server of its kind. */
const CAPPED_JSON_BYTES = 100 * 1024;

export function createApp(
  credentials: Credentials,
  currentTenant: () => Tenant,
  options: AppOptions,
): Hono<SandboxEnv> {
  const app = createBaseApp(
    options,
    currentTenant().speaks('body-cap') ? CAPPED_JSON_BYTES : undefined,
  );
  // First, because it gives the routes below their session.
  addAuthRoutes(app, credentials, currentTenant);
  addSignInRoutes(app, credentials, currentTenant);
  addGoogleStandIn(app, credentials);
  addSchemaRoutes(app);
  addCustomOrderRoute(app);
  addReadRoutes(app, options.maxPageSize);
  addWriteRoutes(app);
  addDeletionRoutes(app);
  addBuilderRoutes(app);
  addBuilderUpdateRoutes(app);
  addCustomFieldRoutes(app);
  addEnumRoute(app);
  addFileRoutes(app);
  addDownloadRoutes(app);
  return app;
}
