import { SuppaError } from '../../../domain/errors.js';
import type { CredentialStore } from '../../../domain/ports/credential-store.js';
import type { CallScope, SuppaApi, SuppaConnector } from '../../../domain/ports/suppa-api.js';
import type { Channel, Door } from './door.js';
import type { ProfileFolder } from './profile-folder.js';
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
    private readonly profiles: ProfileFolder,
  ) {}

  async open(scope: CallScope): Promise<SuppaApi> {
    return (await this.openWithChannel(scope)).api;
  }

  /** For checks of the wire itself, which need to see what the API hides. */
  async openWithChannel(scope: CallScope): Promise<{ api: SuppaApi; channel: Channel }> {
    const token = once(() => this.tokenFor(scope.tenant.origin));
    const wire = await this.profiles.wireFor(scope.tenant.origin);
    const channel: Channel = {
      send: (request) => this.door.send({ ...scope, token, wire }, request),
      note: scope.note,
      wire,
    };
    const reader = recordReads(channel);
    const api: SuppaApi = {
      identify: once(async () => identityOf(await token())),
      records: { ...reader, ...recordWrites(channel, reader) },
      schema: schemaReads(channel),
    };
    return { api, channel };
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
