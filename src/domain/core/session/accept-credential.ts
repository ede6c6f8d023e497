import { hasCode, invalidArgument, SuppaError, unlessRefused } from '../../base/errors.js';
import { textAt } from '../../base/json.js';
import { CURRENT_USER, where } from '../../platform/filters.js';
import type { Owner } from '../../ports/consent.js';
import type { Credential } from '../../ports/credential-store.js';
import type { Query } from '../../ports/records-api.js';
import type { SuppaApi } from '../../ports/suppa-api.js';
import type { Tenant } from '../../ports/tenant-registry.js';
import { readPaste, type PasteFault } from './pasted-tokens.js';
import type { Session } from './session.js';

const FAULTS: Record<PasteFault, string> = {
  'no-token': 'That is not a token, and holds none.',
  'refresh-only': 'That is the refresh token, which cannot sign in alone.',
  several: 'That holds several different tokens.',
  'too-long': 'That is too long to be a token.',
};

/** Any token may list the entities, so that is how the tenant is asked whether it takes this one. */
export async function ownerOf(api: SuppaApi): Promise<Owner> {
  await api.schema.listEntities().catch((error: unknown) => {
    if (!hasCode(error, 'unauthorized')) throw error;
    const next = 'Reload the tenant in the browser, and copy the whole accessToken cookie again.';
    throw new SuppaError('unauthorized', `The token was not saved. ${error.message}`, next);
  });
  const { kind, key } = await api.identify();
  if (kind === 'integrator') return { key, name: 'an integrator key' };
  const query: Query = {
    fields: { id: true, fullName: true },
    filters: [where('id', '=', CURRENT_USER)],
  };
  const users = await unlessRefused(api.records.search('Users', query, { limit: 1, offset: 0 }));
  // The tenant's word, and not the token's own claim, says whose it is.
  const [user] = users ?? [];
  return { key: user ? `user ${user.id}` : key, name: textAt(user, 'fullName') ?? 'a user' };
}

/** Saves a credential that the tenant takes, makes that tenant active, and names the owner. */
export async function acceptCredential(
  session: Session,
  tenant: Tenant,
  given: Credential,
): Promise<string> {
  const { accessToken, refreshToken, fault } = readPaste(given.accessToken);
  if (fault) throw invalidArgument(FAULTS[fault], 'Copy the value of the accessToken cookie.');
  const owner = await ownerOf(await session.connect(tenant, accessToken));
  await session.store(tenant, {
    ...given,
    accessToken,
    refreshToken: given.refreshToken ?? refreshToken,
  });
  await session.tenants.activate(tenant);
  return owner.name;
}
