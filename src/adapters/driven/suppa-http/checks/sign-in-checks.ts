import { hasCode, type SuppaError } from '../../../../domain/base/errors.js';
import { requestRenewal } from '../entrance.js';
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

export const MADE_UP_CLIENT = 'made-up.apps.googleusercontent.com';

/** A real token would be spent, so a refusal is all that can be asked for. */
async function verifyRefused(sending: Promise<unknown>): Promise<void> {
  const refusal = await refusalOf(sending);
  verify(refusal && refusal.code !== 'bad_reply', refusal?.message ?? 'It took the token.');
}

export const SIGN_IN_CHECKS: Check[] = [
  {
    name: 'sign-in-route',
    belief:
      'The sign-in route exists, and refuses a made-up Google token. Only a real login shows that it takes a true one.',
    evidence: 'documented',
    affects: ['login'],
    async run({ api }) {
      await verifyRefused(api.entrance.exchangeGoogleToken(MADE_UP_TOKEN, MADE_UP_CLIENT));
    },
  },
  {
    name: 'refresh-route',
    belief: 'The refresh route exists, and refuses a made-up token.',
    evidence: 'documented',
    affects: ['login'],
    run: ({ channel }) => verifyRefused(requestRenewal(channel, MADE_UP_TOKEN)),
  },
];
