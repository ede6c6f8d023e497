import { hasCode, SuppaError } from '../../base/errors.js';
import { CURRENT_USER, where } from '../../platform/filters.js';
import type { Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';
import { oncePerCall } from '../call/call-context.js';
import { findRow } from './read-rows.js';

const PROFILE: Projection = {
  fullName: true,
  firstName: true,
  lastName: true,
  position: true,
  roles: { id: true, name: true },
};

function noPerson(): SuppaError {
  return new SuppaError(
    'forbidden',
    'The token is an integrator key, which stands for no person, so there is no "me".',
    'Name the user instead, or sign in as a person.',
  );
}

export const currentUser = oncePerCall(async (context): Promise<Row> => {
  const isIntegrator = (await context.identify()).kind === 'integrator';
  // The tenant decides: a token that does not look like a person's may still be one.
  const filters = [where('id', '=', CURRENT_USER)];
  const read = (defaults: Projection): Promise<Row | undefined> =>
    findRow(context, 'Users', { filters, defaults, supporting: true });
  const user = await read(PROFILE)
    .catch((error: unknown) => {
      // A deny list that hides the users still gives the id.
      if (hasCode(error, 'refused_by_policy')) return read({});
      throw error;
    })
    .catch((error: unknown) => {
      throw isIntegrator && hasCode(error, 'tenant_refused', 'forbidden') ? noPerson() : error;
    });
  if (user) return user;
  if (isIntegrator) throw noPerson();
  throw new SuppaError(
    'not_found',
    `The token's account has no user on ${context.tenant.alias}.`,
    'Run health_check, or call login with another account.',
  );
});
