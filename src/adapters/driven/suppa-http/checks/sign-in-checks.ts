import type { SuppaError } from '../../../../domain/errors.js';
import { hasCode } from '../../../../domain/errors.js';
import type { Channel } from '../door.js';
import { signInQuery } from '../entrance.js';
import { anyJson } from '../replies.js';
import type { Check } from './check.js';
import { verify } from './findings.js';

/** How the tenant turns a request down, or nothing if it does not. */
async function refusalOf(sending: Promise<unknown>): Promise<SuppaError | undefined> {
  try {
    await sending;
    return undefined;
  } catch (error) {
    if (hasCode(error, 'bad_reply', 'unauthorized', 'tenant_refused', 'forbidden')) return error;
    throw error;
  }
}

export const MADE_UP_TOKEN = 'made-up-by-suppa-mcp';

export const startSignIn = ({ send, wire }: Channel): Promise<unknown> =>
  send({
    route: 'signIn',
    query: signInQuery(wire, 'http://127.0.0.1:8080/callback', 'check'),
    anonymous: true,
    reply: anyJson,
  });

export const SIGN_IN_CHECKS: Check[] = [
  {
    name: 'sign-in-route',
    belief: 'The Google sign-in route redirects. Only a real login shows whether it comes back.',
    evidence: 'assumed',
    affects: ['login'],
    async run({ channel }) {
      const refusal = await refusalOf(startSignIn(channel));
      verify(refusal?.message.includes('redirects'), refusal?.message ?? 'It answered with data.');
    },
  },
  {
    name: 'refresh-route',
    belief: 'The refresh route exists, and refuses a made-up token.',
    evidence: 'assumed',
    affects: ['login'],
    async run({ channel: { send, wire } }) {
      const body = { [wire.keys.refreshToken]: MADE_UP_TOKEN };
      const refusal = await refusalOf(
        send({ route: 'refresh', body, anonymous: true, reply: anyJson }),
      );
      verify(refusal && refusal.code !== 'bad_reply', refusal?.message ?? 'It took the token.');
    },
  },
];
