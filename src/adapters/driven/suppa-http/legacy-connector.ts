import { SuppaError } from '../../../domain/base/errors.js';
import { aliasOf } from '../../../domain/core/settings/origins.js';
import type { LegacyConnector } from '../../../domain/ports/legacy-api.js';
import type { HttpConnector } from './http-connector.js';
import { asBearer, type TokenHeaders } from './tokens.js';

/** Goes through the same client as a 2.0 tenant, with the 1.0 key and to the 1.0 origin alone. */
export function legacyConnector(
  http: HttpConnector,
  origin: string | undefined,
  { key, accessToken }: { key: string | undefined; accessToken: string | undefined },
): LegacyConnector {
  // A person's token wins, as in the vendor's clients.
  const token = accessToken ?? key;
  const tokenHeaders: TokenHeaders =
    accessToken === undefined ? asBearer : (own) => ({ 'X-Access-Token': own });
  return {
    async open(signal) {
      if (origin === undefined || token === undefined) {
        throw new SuppaError(
          'invalid_setting',
          'No Suppa 1.0 tenant is configured.',
          'Set SUPPA_V1_BASE_URL, and SUPPA_V1_API_KEY or SUPPA_V1_ACCESS_TOKEN.',
        );
      }
      const { channel } = await http.openWithChannel(
        {
          tenant: { alias: aliasOf(origin), origin },
          token,
          signal,
          note: () => undefined,
        },
        tokenHeaders,
      );
      return (await import('./legacy-reads.js')).legacyReads(channel);
    },
  };
}
