import { toSuppaError } from '../../base/errors.js';
import { forAgent } from '../../base/notices.js';
import { defineOperation } from '../../core/call/define-operation.js';

export const listTenants = defineOperation({
  name: 'list_tenants',
  summary: 'List the known tenants, with which is active and which have a token.',
  toolset: 'session',
  effect: 'local',
  needs: ['sign-in'],
  alwaysListed: true,
  example: {},
  input: {},
  async run(_args, { session, tenant: current, note }) {
    const rows = (await session.knownTenants()).map(async (tenant) => {
      const token = await session.tokenOf(tenant).catch((error: unknown) => {
        const { message, next } = toSuppaError(error);
        note(forAgent('hint', `${message} ${next}`));
        return undefined;
      });
      return {
        ...tenant,
        active: tenant.origin === current.origin,
        authenticated: token !== undefined,
        expires_at: token?.expiresAt?.toISOString(),
      };
    });
    return Promise.all(rows);
  },
});
