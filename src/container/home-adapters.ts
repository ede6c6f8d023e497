import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { ContainerModule } from 'inversify';
import { AuditFile } from '../adapters/driven/home-files/audit-file.js';
import { credentialFile } from '../adapters/driven/home-files/credential-file.js';
import { fileLocks } from '../adapters/driven/home-files/file-locks.js';
import { JournalFolder } from '../adapters/driven/home-files/journal-folder.js';
import { sealedCredentials } from '../adapters/driven/home-files/sealed-credentials.js';
import { tenantFile } from '../adapters/driven/home-files/tenant-file.js';
import { ValueFolder } from '../adapters/driven/home-files/value-folder.js';
import { Keychain } from '../adapters/driven/keychain/keychain.js';
import { noAudit } from '../adapters/driven/memory/no-audit.js';
import { withEnvironmentKey } from '../domain/core/session/environment-key.js';
import type { AuditLog } from '../domain/ports/audit-log.js';
import type { CredentialStore } from '../domain/ports/credential-store.js';
import type { Logger } from '../domain/ports/logger.js';
import { PACKAGE } from '../settings/package-info.js';
import { auditPath, coreSettings, homeFolder, type Settings } from '../settings/settings.js';
import { TOKENS } from './tokens.js';

function configuredStore(settings: Settings): CredentialStore {
  const home = homeFolder(settings);
  if (settings.SUPPA_CREDENTIAL_STORE === 'file') return credentialFile(home);
  // The locks live in the home folder, so two homes must not share one refresh token.
  const isUsual = home === homeFolder({ ...settings, SUPPA_MCP_HOME: undefined });
  const suffix = isUsual ? '' : ` ${createHash('sha256').update(home).digest('hex').slice(0, 8)}`;
  return new Keychain(PACKAGE.name + suffix);
}

function underEnvironment(stored: CredentialStore, settings: Settings): CredentialStore {
  const origin = coreSettings(settings).keyOrigin;
  if (origin === undefined) return stored;
  const { SUPPA_API_KEY: accessToken = '', SUPPA_REFRESH_TOKEN: refreshToken } = settings;
  return withEnvironmentKey(stored, {
    origin,
    credential: { accessToken, refreshToken },
    renewed: sealedCredentials(homeFolder(settings), refreshToken ?? accessToken),
  });
}

function auditLog(settings: Settings, logger: Logger): AuditLog {
  const path = auditPath(settings);
  return path === undefined ? noAudit : new AuditFile(path, logger);
}

/** What is kept in SUPPA_MCP_HOME and in the keychain. */
export const homeAdapters = new ContainerModule(({ bind }) => {
  bind(TOKENS.home).toResolvedValue(
    (settings: Settings) => homeFolder(settings),
    [TOKENS.settings],
  );
  bind(TOKENS.tenants).toResolvedValue(tenantFile, [TOKENS.home]);
  bind(TOKENS.credentials).toResolvedValue(configuredStore, [TOKENS.settings]);
  bind(TOKENS.keys).toResolvedValue(underEnvironment, [TOKENS.credentials, TOKENS.settings]);
  bind(TOKENS.locks).toResolvedValue(fileLocks, [TOKENS.home]);
  bind(TOKENS.journal).toResolvedValue(
    (home: string) => new JournalFolder(join(home, 'journal')),
    [TOKENS.home],
  );
  bind(TOKENS.previews).toResolvedValue(
    (home: string) => new ValueFolder(join(home, 'previews'), fileLocks(home)),
    [TOKENS.home],
  );
  bind(TOKENS.audit).toResolvedValue(auditLog, [TOKENS.settings, TOKENS.logger]);
});
