import { diagnostics } from './diagnostics.js';
import { getJob } from './get-job.js';
import { getMe } from './get-me.js';
import { getPreview } from './get-preview.js';
import { healthCheck } from './health-check.js';
import { listChanges } from './list-changes.js';
import { listTenants } from './list-tenants.js';
import { login } from './login.js';
import { logout } from './logout.js';
import { undo } from './undo.js';
import { useTenant } from './use-tenant.js';
import { version } from './version.js';

export const SESSION_TOOLSET = [
  getMe,
  login,
  useTenant,
  listTenants,
  logout,
  healthCheck,
  diagnostics,
  version,
  listChanges,
  getPreview,
  getJob,
  undo,
] as const;
