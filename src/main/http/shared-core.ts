import { memoryCredentials } from '../../adapters/driven/memory/memory-credentials.js';
import { wire, type Wiring } from '../../container/container.js';
import { hasCode, SuppaError } from '../../domain/base/errors.js';
import type { Core } from '../../domain/core/operation/pipeline.js';
import { refusal } from '../../domain/core/policy/policy.js';
import type { LocalFiles } from '../../domain/ports/local-files.js';
import type { Settings } from '../../settings/settings.js';

const refuse = (): Promise<never> =>
  Promise.reject(refusal('A server that runs with --http neither reads nor saves files.'));
const NO_FILES: LocalFiles = {
  open: refuse,
  readText: refuse,
  folder: refuse,
  save: refuse,
  saveZip: refuse,
};

/** The usual remedies, signing in or a new key in the settings, are not a caller's to use. */
function withCallersRemedy(error: unknown): never {
  if (!hasCode(error, 'unauthorized', 'not_signed_in')) throw error;
  throw new SuppaError(
    error.code,
    error.message,
    'Your token is expired or wrong. Renew the one that your host sends, or run suppa login if it uses suppa connect.',
  );
}

/** A core with nothing of the operator's in it but the choice of tenant and the policy. */
export function sharedCore(settings: Settings, wiring: Wiring, tenant: string | undefined): Core {
  const keyless = {
    ...settings,
    SUPPA_API_KEY: undefined,
    SUPPA_REFRESH_TOKEN: undefined,
    SUPPA_V1_API_KEY: undefined,
    SUPPA_V1_ACCESS_TOKEN: undefined,
    SUPPA_JOURNAL: false,
  };
  const ports = {
    ...wiring.ports,
    credentials: memoryCredentials(),
    disk: { whole: NO_FILES, confined: NO_FILES },
  };
  const core = wire(keyless, { ...wiring, ports })('core');
  return {
    async call(name, given, options) {
      if ((given.tenant ?? '') !== '')
        throw refusal(
          'A server that runs with --http has one tenant, so it takes no tenant argument.',
        );
      return core.call(name, given, { ...options, tenant }).catch(withCallersRemedy);
    },
  };
}
