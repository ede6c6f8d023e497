import { SuppaError } from '../../../domain/errors.js';
import type { LegacyConnector } from '../../../domain/ports/legacy-api.js';
import { aliasOf } from '../../../domain/session/origins.js';
import type { HttpConnector } from './http-connector.js';

/** Goes through the same door as a 2.0 tenant, with the 1.0 key and to the 1.0 origin alone. */
export function legacyConnector(
  http: HttpConnector,
  origin: string | undefined,
  token: string | undefined,
): LegacyConnector {
  return {
    async open(signal) {
      if (origin === undefined || token === undefined) {
        throw new SuppaError(
          'invalid_setting',
          'No Suppa 1.0 tenant is configured.',
          'Set SUPPA_V1_BASE_URL and SUPPA_V1_API_KEY.',
        );
      }
      const { channel } = await http.openWithChannel({
        tenant: { alias: aliasOf(origin), origin },
        token,
        signal,
        note: () => undefined,
      });
      return (await import('./legacy-reads.js')).legacyReads(channel);
    },
  };
}
