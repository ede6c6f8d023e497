import * as z from 'zod';
import { hasCode, SuppaError } from '../../../domain/errors.js';
import type { Credential } from '../../../domain/ports/credential-store.js';
import type { Entrance } from '../../../domain/ports/suppa-api.js';
import type { Channel } from './door.js';
import { finalUrl } from './final-url.js';
import { anyJson } from './replies.js';
import type { Wire } from './routes.js';

const token = z
  .string()
  .regex(/^[!-~]+$/)
  .optional();

const tokenPair = z
  .object({ accessToken: token, access_token: token, refreshToken: token, refresh_token: token })
  .transform((reply) => ({
    accessToken: reply.accessToken ?? reply.access_token,
    refreshToken: reply.refreshToken ?? reply.refresh_token,
  }))
  .pipe(z.object({ accessToken: z.string(), refreshToken: z.union([z.string(), z.undefined()]) }));

export async function refresh({ send, wire }: Channel, refreshToken: string): Promise<Credential> {
  try {
    const body = { [wire.keys.refreshToken]: refreshToken };
    return await send({
      route: 'refresh',
      body,
      anonymous: true,
      spends: refreshToken,
      reply: tokenPair,
    });
  } catch (error) {
    if (!hasCode(error, 'unauthorized', 'forbidden', 'tenant_refused', 'unconfirmed')) throw error;
    const next = 'Call login, or renew SUPPA_REFRESH_TOKEN if the token comes from there.';
    throw new SuppaError(
      'unauthorized',
      `The sign-in has run out, and could not be renewed. ${error.message}`,
      error.code === 'unconfirmed' ? `${next} ${error.next}` : next,
    );
  }
}

export function signInQuery(
  { keys }: Wire,
  callback: string,
  state: string,
): Record<string, string> {
  return { [keys.signInCallback]: callback, [keys.signInState]: state };
}

export function entrance({ send, wire }: Channel, origin: string): Entrance {
  return {
    signInUrl: (callback, state) =>
      finalUrl(origin, wire.routes.signIn.path, {}, signInQuery(wire, callback, state)).href,
    async knock() {
      await send({ route: 'listEntities', anonymous: true, reply: anyJson }).catch(
        (error: unknown) => {
          if (!hasCode(error, 'unauthorized', 'forbidden')) throw error;
        },
      );
    },
  };
}
