import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import { forAgent } from '../../base/notices.js';
import { tenantName } from '../../core/call/argument-types.js';
import type { HistoryContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { acceptCredential } from '../../core/session/accept-credential.js';
import { readPaste } from '../../core/session/pasted-tokens.js';
import type { Session } from '../../core/session/session.js';
import type { Credential } from '../../ports/credential-store.js';
import type { PendingSignIn } from '../../ports/sign-in-page.js';
import type { Tenant } from '../../ports/tenant-registry.js';

async function withAlias(session: Session, tenant: Tenant, alias?: string): Promise<Tenant> {
  if (alias === undefined) return tenant;
  const { tenants } = await session.tenants.registry.read();
  const holder = tenants.find((known) => known.alias.toLowerCase() === alias.toLowerCase());
  if (holder && holder.origin !== tenant.origin) {
    throw invalidArgument(
      `The alias ${alias} stands for ${holder.origin}.`,
      'Choose another alias.',
    );
  }
  return { ...tenant, alias };
}

/** Says so when something outranks this sign-in, or it would seem to have done nothing. */
async function noteWhatOutranks({ session, note }: HistoryContext, tenant: Tenant): Promise<void> {
  if (session.hasEnvironmentKey(tenant)) {
    note(
      forAgent(
        'hint',
        'SUPPA_API_KEY or SUPPA_REFRESH_TOKEN is set for this tenant, and is used until it is unset.',
      ),
    );
  }
  const { tenant: current, by } = await session.tenants.current(undefined);
  if (current.origin !== tenant.origin && (by === 'SUPPA_BASE_URL' || by === 'use_tenant')) {
    note(
      forAgent('hint', `Calls that name no tenant still go to ${current.alias}, as ${by} says.`),
    );
  }
}

async function takePaste(context: HistoryContext, tenant: Tenant, pasted: string): Promise<string> {
  const owner = await acceptCredential(context.session, tenant, { accessToken: pasted });
  if (readPaste(pasted).refreshToken !== undefined) {
    context.note(
      forAgent(
        'hint',
        'The refresh token was kept too, to renew the sign-in. A browser that shares it may be signed out at the first renewal.',
      ),
    );
  }
  return owner;
}

async function openPage({ session, note }: HistoryContext, tenant: Tenant): Promise<PendingSignIn> {
  const entrance = await session.entrance(tenant);
  const accept = (credential: Credential): Promise<string> =>
    acceptCredential(session, tenant, credential);
  const pending = await session.signInPage.open({
    tenant,
    isOutranked: session.hasEnvironmentKey(tenant),
    accept,
    acceptGoogleToken: async (idToken, clientId) =>
      accept(await entrance.exchangeGoogleToken(idToken, clientId)),
  });
  for (const text of pending.notes) note(forAgent('hint', text));
  return pending;
}

type SignIn = { tenant: string; origin: string } & (
  | { status: 'signed_in'; user: string }
  | { status: 'waiting'; url: string; expires_in_seconds: number }
);

export const login = defineOperation({
  name: 'login',
  summary:
    'Sign in to a tenant in the browser. The token goes to the OS keychain, never to the agent.',
  toolset: 'session',
  effect: 'local',
  changesMachine: true,
  needs: ['sign-in', 'token-input'],
  alwaysListed: true,
  positional: ['tenant'],
  example: {},
  input: {
    tenant: tenantName.optional(),
    alias: z
      .string()
      .regex(/^[\p{L}\p{N}_-]{1,40}$/u, 'must be up to 40 letters, digits, hyphens and underscores')
      .optional()
      .describe('A short name to know it by'),
  },
  async run(args, context): Promise<SignIn> {
    const { session } = context;
    const { readToken, onNotice, signal } = session.options;
    const { tenant: chosen } = await session.choose(args.tenant);
    session.assertMaySignIn(chosen, args.alias);
    const tenant = await withAlias(session, chosen, args.alias);
    const named = { tenant: tenant.alias, origin: tenant.origin };
    // Better to learn now that a token cannot be kept than after the person has signed in.
    await session.hasStored(tenant);
    await noteWhatOutranks(context, tenant);
    if (readToken) {
      const user = await takePaste(context, tenant, await readToken());
      return { status: 'signed_in', ...named, user };
    }

    const pending = await openPage(context, tenant);
    const { url } = pending;
    if (!onNotice) {
      context.note(
        forAgent(
          'hint',
          'Show the user this link. Once they have signed in there, check with get_me.',
        ),
      );
      return { status: 'waiting', ...named, url, expires_in_seconds: pending.lifetimeSeconds };
    }
    onNotice(`Sign in to ${tenant.alias} at ${url}`);
    return { status: 'signed_in', ...named, user: await pending.finished(signal) };
  },
});
