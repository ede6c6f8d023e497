import { unlessRefused } from '../../base/errors.js';
import { forAgent } from '../../base/notices.js';
import { tenantName } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';

export const useTenant = defineOperation({
  name: 'use_tenant',
  summary: 'Switch the tenant that later calls go to.',
  toolset: 'session',
  effect: 'local',
  changesMachine: true,
  needs: ['sign-in'],
  alwaysListed: true,
  example: { tenant: 'acme' },
  input: { tenant: tenantName },
  async run(args, { session, shell, note }) {
    const { tenant } = await session.choose(args.tenant);
    if (shell === 'command') {
      await session.tenants.activate(tenant);
      const { tenant: next, by } = await session.tenants.current(undefined);
      if (next.origin !== tenant.origin)
        note(forAgent('hint', `Commands still go to ${next.alias} while ${by} is set.`));
    } else {
      // Not saved, so that an agent's switch cannot redirect the user's next script.
      session.tenants.use(tenant);
    }
    const authenticated = (await unlessRefused(session.tokenOf(tenant))) !== undefined;
    if (!authenticated)
      note(forAgent('hint', 'There is no token for this tenant yet: call login.'));
    return { tenant: tenant.alias, origin: tenant.origin, authenticated };
  },
});
