import type { HttpBindings } from '@hono/node-server';
import type Provider from 'oidc-provider';
import { errors, type Interaction } from 'oidc-provider';
import * as z from 'zod';
import type { Access, Consent } from '../../../domain/ports/consent.js';

import { keepClient } from './provider-storage.js';
import type { ProviderParts } from './provider.js';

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
  for (const one of [resource].flat())
    grant.addResourceScope(one, access === 'write' ? 'read write' : 'read');
  await grant.save();
}

/** The request that this browser is to answer, by its cookie. Nothing once it has run out. */
export async function openConsent(
  provider: Provider,
  { signIns, values }: ProviderParts,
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
  const [client, signIn] = await Promise.all([provider.Client.find(client_id), signIns.read(uid)]);
  return {
    clientName: client?.clientName,
    clientHost: URL.canParse(client_id) ? new URL(client_id).host : undefined,
    redirectUri: redirect_uri,
    asksToWrite: scope.split(' ').includes('write'),
    signedInAs: signIn?.owner.name,
    signIn: (credential, owner) => signIns.begin(uid, { credential, owner }),
    signOut: () => signIns.end(uid),
    async allow(access) {
      if (!signIn) return undefined;
      const accountId = signIn.owner.key;
      await saveGrant(provider, interaction, accountId, access);
      await keepClient(values, client_id);
      return provider.interactionResult(incoming, outgoing, {
        login: { accountId },
        consent: { grantId: uid },
      });
    },
    async deny() {
      await signIns.end(uid);
      return provider.interactionResult(incoming, outgoing, { error: 'access_denied' });
    },
  };
}
