import { hasCode, invalidArgument, SuppaError, unlessRefused } from '../../base/errors.js';
import { textAt } from '../../base/json.js';
import { CURRENT_USER, where } from '../../platform/filters.js';
import type { Credential } from '../../ports/credential-store.js';
import type { Query } from '../../ports/records-api.js';
import type { SuppaApi } from '../../ports/suppa-api.js';
import type { Tenant } from '../../ports/tenant-registry.js';
import type { Session } from './session.js';
import { bareToken } from './token-facts.js';

/** Any token may list the entities, so that is how the tenant is asked whether it takes this one. */
async function ownerOf(api: SuppaApi): Promise<string> {
  await api.schema.listEntities().catch((error: unknown) => {
    if (!hasCode(error, 'unauthorized')) throw error;
    const next = 'Reload the tenant in the browser, and copy the whole accessToken cookie again.';
    throw new SuppaError('unauthorized', `The token was not saved. ${error.message}`, next);
  });
  if ((await api.identify()).kind === 'integrator') return 'an integrator key';
  const query: Query = { fields: { fullName: true }, filters: [where('id', '=', CURRENT_USER)] };
  const users = await unlessRefused(api.records.search('Users', query, { limit: 1, offset: 0 }));
  return textAt(users?.[0], 'fullName') ?? 'a user';
}

/** Saves a credential that the tenant takes, makes that tenant active, and names the owner. */
export async function acceptCredential(
  session: Session,
  tenant: Tenant,
  given: Credential,
): Promise<string> {
  const accessToken = bareToken(given.accessToken);
  if (accessToken === undefined) {
    throw invalidArgument(
      'That is not a token: a token is one word of Latin letters, digits and signs.',
      'Copy the value of the accessToken cookie, and nothing else.',
    );
  }
  const owner = await ownerOf(await session.connect(tenant, accessToken));
  await session.store(tenant, { ...given, accessToken });
  await session.tenants.activate(tenant);
  return owner;
}
