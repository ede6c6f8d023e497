import { SuppaError } from '../../../domain/errors.js';
import type { CredentialStore } from '../../../domain/ports/credential-store.js';
import type { CallScope, SuppaApi, SuppaConnector } from '../../../domain/ports/suppa-api.js';
import type { Channel, Door } from './door.js';
import { recordReads } from './record-reads.js';
import { recordWrites } from './record-writes.js';
import { schemaReads } from './schema-reads.js';
import { identityOf } from './tokens.js';

function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => (made ??= make());
}

export class HttpConnector implements SuppaConnector {
  constructor(
    private readonly door: Door,
    private readonly credentials: CredentialStore,
  ) {}

  open(scope: CallScope): SuppaApi {
    const token = once(() => this.tokenFor(scope.tenant.origin));
    const channel: Channel = {
      send: (request) => this.door.send({ ...scope, token }, request),
      note: scope.note,
    };
    const reader = recordReads(channel);
    return {
      identify: once(async () => identityOf(await token())),
      records: { ...reader, ...recordWrites(channel, reader) },
      schema: schemaReads(channel),
    };
  }

  private async tokenFor(origin: string): Promise<string> {
    const credential = await this.credentials.read(origin);
    if (credential) return credential.accessToken;
    throw new SuppaError(
      'not_signed_in',
      `There is no token for ${origin}.`,
      'Set SUPPA_BASE_URL to the tenant and SUPPA_API_KEY to its token. That key goes to no other tenant.',
    );
  }
}
