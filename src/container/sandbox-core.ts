import { memoryCredentials } from '../adapters/driven/memory/memory-credentials.js';
import { memoryLocks } from '../adapters/driven/memory/memory-locks.js';
import { memoryTenants } from '../adapters/driven/memory/memory-tenants.js';
import type { Core } from '../domain/operation/pipeline.js';
import { wire } from './container.js';
import type { Settings } from './settings.js';

/** A core that reaches only this sandbox, and neither sees nor changes the user's sign-ins. */
export function sandboxCore(
  settings: Settings,
  { url, token }: { url: string; token: string },
): Core {
  const ports = {
    tenants: memoryTenants(),
    credentials: memoryCredentials(),
    locks: memoryLocks(),
  };
  const core = wire({ ...settings, SUPPA_BASE_URL: url, SUPPA_API_KEY: token }, { ports })('core');
  return { call: (name, given, options) => core.call(name, given, { ...options, tenant: url }) };
}
