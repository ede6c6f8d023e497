import type { Clock } from '../../../domain/ports/clock.js';
import type {
  CallScope,
  Identity,
  SuppaApi,
  SuppaConnector,
} from '../../../domain/ports/suppa-api.js';
import { entrance, refresh } from './entrance.js';
import type { ProfileFolder } from './profile-folder.js';
import { recordReads } from './record-reads.js';
import { recordWrites } from './record-writes.js';
import { schemaReads } from './schema-reads.js';
import { newQueue, type Channel, type TenantCall, type TenantClient } from './tenant-client.js';
import { fixedBearer, type Bearer, type TokenKeeper } from './token-keeper.js';
import { asBearerAndCookie, identityOf } from './tokens.js';

export class HttpConnector implements SuppaConnector {
  constructor(
    private readonly client: TenantClient,
    private readonly tokens: TokenKeeper,
    private readonly profiles: ProfileFolder,
    private readonly clock: Clock,
  ) {}

  async open(scope: CallScope): Promise<SuppaApi> {
    return (await this.openWithChannel(scope)).api;
  }

  /** For checks of the wire itself, which need to see what the API hides. */
  async openWithChannel(
    scope: CallScope,
    tokenHeaders = asBearerAndCookie,
  ): Promise<{ api: SuppaApi; channel: Channel; bearer: Bearer }> {
    const { origin } = scope.tenant;
    const wire = await this.profiles.wireFor(origin);
    const inFlight = scope.token === undefined ? undefined : newQueue();
    const pace = newQueue();
    const call = (signal: AbortSignal | undefined): TenantCall => ({
      ...scope,
      signal,
      bearer,
      tokenHeaders,
      wire,
      inFlight,
      pace,
    });
    const channelOf = (signal: AbortSignal | undefined): Channel => ({
      send: (request) => this.client.send(call(signal), request),
      receive: (request) => this.client.receive(call(signal), request),
      note: scope.note,
      wire,
    });
    // A renewal is never cancelled: its reply holds the only copy of the next refresh token.
    const bearer: Bearer =
      scope.token === undefined
        ? this.tokens.bearer(origin, (refreshToken) => refresh(channelOf(undefined), refreshToken))
        : fixedBearer(scope.token, origin);
    const channel = channelOf(scope.signal);
    const reader = recordReads(channel);
    // Each look at a cached schema asks who is calling, and a large call looks thousands of times.
    let known: { token: string; identity: Identity } | undefined;
    const identify = async (): Promise<Identity> => {
      const token = await bearer.token();
      if (known?.token !== token) known = { token, identity: identityOf(token) };
      return known.identity;
    };
    const api: SuppaApi = {
      identify,
      records: { ...reader, ...recordWrites(channel, reader) },
      schema: schemaReads(channel),
      files: {
        upload: async (slot, file) =>
          (await import('./file-transfers.js')).upload(channel, slot, file),
        download: async (file, variant) =>
          (await import('./file-transfers.js')).download(channel, file, variant),
      },
      builder: {
        apply: async (write) =>
          (await import('./builder-writes.js'))
            .httpBuilder(channel, api, (ms) => this.clock.sleep(ms, scope.signal))
            .apply(write),
      },

      entrance: entrance(channel, origin),
    };
    return { api, channel, bearer };
  }
}
