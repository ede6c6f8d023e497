import { createHash } from 'node:crypto';
import { credentialFile } from '../adapters/driven/home-files/credential-file.js';
import { sealedCredentials } from '../adapters/driven/home-files/sealed-credentials.js';
import { Keychain } from '../adapters/driven/keychain/keychain.js';
import { withEnvironmentKey } from '../domain/core/session/environment-key.js';
import type { CredentialStore } from '../domain/ports/credential-store.js';
import { PACKAGE } from '../settings/package-info.js';
import { coreSettings, homeFolder, type Settings } from '../settings/settings.js';

export function configuredStore(settings: Settings): CredentialStore {
  const home = homeFolder(settings);
  if (settings.SUPPA_CREDENTIAL_STORE === 'file') return credentialFile(home);
  // The locks live in the home folder, so two homes must not share one refresh token.
  const isUsual = home === homeFolder({ ...settings, SUPPA_MCP_HOME: undefined });
  const suffix = isUsual ? '' : ` ${createHash('sha256').update(home).digest('hex').slice(0, 8)}`;
  return new Keychain(PACKAGE.name + suffix);
}

export function underEnvironment(stored: CredentialStore, settings: Settings): CredentialStore {
  const origin = coreSettings(settings).keyOrigin;
  if (origin === undefined) return stored;
  const { SUPPA_API_KEY: accessToken = '', SUPPA_REFRESH_TOKEN: refreshToken } = settings;
  return withEnvironmentKey(stored, {
    origin,
    credential: { accessToken, refreshToken },
    renewed: sealedCredentials(homeFolder(settings), refreshToken ?? accessToken),
  });
}
