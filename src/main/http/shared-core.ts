import { hasCode, SuppaError } from '../../domain/base/errors.js';
import type { Core } from '../../domain/core/pipeline/pipeline.js';
import { refusal } from '../../domain/core/settings/policy.js';

const RENEW_TOKEN =
  'Your token is expired or wrong. Renew the one that your host sends, or run suppa login if it uses suppa connect.';

/** The core as callers over HTTP see it: fixed to one tenant. */
export function sharedCore(
  core: Core,
  tenant: string | undefined,
  remedyForToken: () => Promise<string> = async () => RENEW_TOKEN,
): Core {
  /** The usual remedies, signing in or a new key in the settings, are not a caller's to use. */
  async function withCallersRemedy(error: unknown): Promise<never> {
    if (!hasCode(error, 'unauthorized', 'not_signed_in')) throw error;
    const change = error.changeId === undefined ? [] : [`change_id: ${error.changeId}`];
    throw new SuppaError(error.code, error.message, [await remedyForToken(), ...change].join(' '));
  }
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
