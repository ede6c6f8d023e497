import { hasCode, SuppaError } from '../../../domain/base/errors.js';
import type { Credential } from '../../../domain/ports/credential-store.js';
import type { Entrance } from '../../../domain/ports/suppa-api.js';
import { issuedTokens } from './issued-tokens.js';
import { anyJson } from './replies.js';
import type { Channel } from './tenant-client.js';

export const requestRenewal = ({ send }: Channel, refreshToken: string): Promise<Credential> =>
  send({
    route: 'refresh',
    cookie: `refreshToken=${refreshToken}`,
    anonymous: true,
    spends: refreshToken,
    reply: issuedTokens,
  });

export async function refresh(channel: Channel, refreshToken: string): Promise<Credential> {
  try {
    return await requestRenewal(channel, refreshToken);
  } catch (error) {
    if (!hasCode(error, 'unauthorized', 'forbidden', 'tenant_refused', 'bad_reply')) throw error;
    const next = 'Call login, or renew SUPPA_REFRESH_TOKEN if the token comes from there.';
    throw new SuppaError(
      'unauthorized',
      `The sign-in has run out, and could not be renewed. ${error.message}`,
      error.code === 'bad_reply' ? `${next} ${error.next}` : next,
      { cause: error },
    );
  }
}

/** The usual advice for these refusals is about tokens and fields, which the person never saw. */
function explainRefusedAccount(error: unknown): never {
  if (!hasCode(error, 'unauthorized', 'forbidden', 'tenant_refused')) throw error;
  throw new SuppaError(
    error.code,
    `The tenant did not accept this Google sign-in. ${error.message}`,
    'Choose the Google account that you use on this tenant, or paste a token.',
  );
}

export function entrance({ send }: Channel, origin: string): Entrance {
  return {
    exchangeGoogleToken: (token, clientId) =>
      send({
        route: 'signIn',
        body: { token, clientId, clientUrl: new URL(origin).host },
        anonymous: true,
        spends: token,
        reply: issuedTokens,
      }).catch(explainRefusedAccount),
    async knock() {
      await send({ route: 'listEntities', anonymous: true, reply: anyJson }).catch(
        (error: unknown) => {
          if (!hasCode(error, 'unauthorized', 'forbidden')) throw error;
        },
      );
    },
  };
}
