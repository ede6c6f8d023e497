import { unlessRefused } from '../../base/errors.js';
import { forAgent } from '../../base/notices.js';
import { tenantName } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';

export const logout = defineOperation({
  name: 'logout',
  summary: 'Remove the stored credential of a tenant, the current one by default.',
  toolset: 'session',
  effect: 'local',
  changesMachine: true,
  needs: ['sign-in'],
  alwaysListed: true,
  positional: ['tenant'],
  example: {},
  input: { tenant: tenantName.optional() },
  async run(args, { session, note }) {
    const { tenant } = await session.choose(args.tenant);
    // A credential that is too damaged to read must still be removable.
    const removed = (await unlessRefused(session.hasStored(tenant))) ?? true;
    if (removed) await session.store(tenant, undefined);
    if (session.hasEnvironmentKey(tenant)) {
      note(
        forAgent(
          'hint',
          'SUPPA_API_KEY or SUPPA_REFRESH_TOKEN still signs calls in, until it is unset.',
        ),
      );
    }
    return { tenant: tenant.alias, removed };
  },
});
