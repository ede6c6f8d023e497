import { memoryCredentials } from '../../adapters/driven/memory/memory-credentials.js';
import { memoryJournal } from '../../adapters/driven/memory/memory-journal.js';
import { memoryLocks } from '../../adapters/driven/memory/memory-locks.js';
import { memoryTenants } from '../../adapters/driven/memory/memory-tenants.js';
import { noAudit } from '../../adapters/driven/memory/no-audit.js';
import { wire, type Wiring } from '../../container/container.js';
import type { Core } from '../../domain/core/operation/pipeline.js';
import type { Settings } from '../../settings/settings.js';

export type SandboxKeys = Record<'url' | 'token' | 'v1Url' | 'v1Token', string>;

/** A core that reaches only this sandbox, and neither sees nor changes the user's sign-ins. */
export function sandboxCore(
  settings: Settings,
  { operations }: Wiring,
  { url, token, v1Url, v1Token }: SandboxKeys,
): Core {
  const ports = {
    tenants: memoryTenants(),
    credentials: memoryCredentials(),
    locks: memoryLocks(),
    journal: memoryJournal(),
    audit: noAudit,
  };
  const core = wire(
    {
      ...settings,
      SUPPA_ALLOWED_TENANTS: undefined,
      SUPPA_BASE_URL: url,
      SUPPA_API_KEY: token,
      SUPPA_V1_BASE_URL: v1Url,
      SUPPA_V1_API_KEY: v1Token,
      SUPPA_V1_ACCESS_TOKEN: undefined,
    },
    { ports, operations },
  )('core');
  return { call: (name, given, options) => core.call(name, given, { ...options, tenant: url }) };
}
