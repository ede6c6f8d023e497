import type { Container } from 'inversify';
import { pipedFiles } from '../adapters/driven/local-files/piped-files.js';
import { memoryCredentials } from '../adapters/driven/memory/memory-credentials.js';
import { memoryJournal } from '../adapters/driven/memory/memory-journal.js';
import { memoryLocks } from '../adapters/driven/memory/memory-locks.js';
import { memoryTenants } from '../adapters/driven/memory/memory-tenants.js';
import { memoryValues } from '../adapters/driven/memory/memory-values.js';
import { noAudit } from '../adapters/driven/memory/no-audit.js';
import { noFiles } from '../adapters/driven/memory/no-files.js';
import type { Pipe } from '../domain/ports/local-files.js';
import type { Settings } from '../settings/settings.js';
import { TOKENS } from './tokens.js';

/** The command's file `-`. An agent's files stay as they are: its stdout is the protocol's. */
export function pipeFiles(container: Container, pipe: Pipe): void {
  const { whole, confined } = container.get(TOKENS.disk);
  container.rebind(TOKENS.disk).toConstantValue({ whole: pipedFiles(whole, pipe), confined });
}

export type SandboxKeys = Record<'url' | 'token' | 'v1Url' | 'v1Token', string>;

function rebindSettings(container: Container, changes: Partial<Settings>): void {
  const settings = container.get(TOKENS.settings);
  container.rebind(TOKENS.settings).toConstantValue({ ...settings, ...changes });
}

/** The core then reaches only this sandbox, and neither sees nor changes the user's sign-ins. */
export function useSandbox(
  container: Container,
  { url, token, v1Url, v1Token }: SandboxKeys,
): void {
  rebindSettings(container, {
    SUPPA_ALLOWED_TENANTS: undefined,
    SUPPA_BASE_URL: url,
    SUPPA_API_KEY: token,
    SUPPA_V1_BASE_URL: v1Url,
    SUPPA_V1_API_KEY: v1Token,
    SUPPA_V1_ACCESS_TOKEN: undefined,
  });
  container.rebind(TOKENS.tenantsAtStart).toConstantValue(undefined);
  container.rebind(TOKENS.tenants).toConstantValue(memoryTenants());
  container.rebind(TOKENS.credentials).toConstantValue(memoryCredentials());
  container.rebind(TOKENS.locks).toConstantValue(memoryLocks());
  container.rebind(TOKENS.journal).toConstantValue(memoryJournal());
  container.rebind(TOKENS.previews).toConstantValue(memoryValues());
  container.rebind(TOKENS.audit).toConstantValue(noAudit);
}

/** The core then has nothing of the operator's in it but the choice of tenant and the policy. */
export function shareWithCallers(container: Container): void {
  rebindSettings(container, {
    SUPPA_API_KEY: undefined,
    SUPPA_REFRESH_TOKEN: undefined,
    SUPPA_V1_API_KEY: undefined,
    SUPPA_V1_ACCESS_TOKEN: undefined,
    SUPPA_JOURNAL: false,
  });
  container.rebind(TOKENS.credentials).toConstantValue(memoryCredentials());
  container.rebind(TOKENS.disk).toConstantValue({ whole: noFiles, confined: noFiles });
}
