import type { HttpBindings } from '@hono/node-server';
import type Provider from 'oidc-provider';
import { errors, type Interaction } from 'oidc-provider';
import * as z from 'zod';
import type { Access, Consent } from '../../../domain/ports/consent.js';
import { hostNameOf } from './client-rules.js';
import { LIFETIMES } from './lifetimes.js';
import { keepClient } from './provider-storage.js';
import type { ProviderParts } from './provider.js';
import { accessIn, scopeOf } from './scopes.js';
import { markOf } from './sign-ins.js';

const paramsShape = z.object({
  client_id: z.string(),
  redirect_uri: z.string(),
  scope: z.string(),
  resource: z.string().or(z.array(z.string())),
});

/** The grant takes the id of its consent, so that a double click makes one grant. */
async function saveGrant(
  provider: Provider,
  { uid, params }: Interaction,
  accountId: string,
  access: Access,
): Promise<void> {
  const { client_id: clientId, resource } = paramsShape.parse(params);
  const grant = new provider.Grant({ accountId, clientId });
  grant.jti = uid;
  for (const one of [resource].flat()) grant.addResourceScope(one, scopeOf(access));
  await grant.save();
}

/** The request that this browser is to answer, by its cookie. Nothing once it has run out. */
export async function openConsent(
  provider: Provider,
  { signIns, values }: Pick<ProviderParts, 'signIns' | 'values'>,
  { incoming, outgoing }: HttpBindings,
): Promise<Consent | undefined> {
  const interaction = await provider
    .interactionDetails(incoming, outgoing)
    .catch((error: unknown) => {
      if (error instanceof errors.SessionNotFound) return undefined;
      throw error;
    });
  if (!interaction) return undefined;
  const { uid } = interaction;
  const { client_id, redirect_uri, scope } = paramsShape.parse(interaction.params);
  const remarkKey = `remark ${uid}`;
  const [client, signIn, remark] = await Promise.all([
    provider.Client.find(client_id),
    signIns.read(uid),
    values.get(remarkKey),
  ]);
  return {
    clientName: client?.clientName,
    clientHost: URL.canParse(client_id) ? new URL(client_id).host : undefined,
    redirectUri: redirect_uri,
    asksFor: accessIn(scope),
    signedIn: signIn && { name: signIn.owner.name, mark: markOf(uid, signIn.owner) },
    remark,
    leaveRemark: (text) =>
      text === undefined
        ? values.remove(remarkKey)
        : values.set(remarkKey, text, LIFETIMES.consent),
    signIn: (credential, owner) => signIns.begin(uid, { credential, owner }),
    signOut: () => signIns.end(uid, 'cancelled'),
    async allow(access, mark) {
      const owner = await signIns.allow(
        uid,
        mark,
        hostNameOf(client_id, client?.clientName),
        access,
      );
      if (!owner) return undefined;
      const accountId = owner.key;
      await saveGrant(provider, interaction, accountId, access);
      await keepClient(values, client_id);
      return provider.interactionResult(incoming, outgoing, {
        login: { accountId },
        consent: { grantId: uid },
      });
    },
    async deny() {
      await signIns.end(uid, 'cancelled');
      return provider.interactionResult(incoming, outgoing, { error: 'access_denied' });
    },
  };
}
