import { forAgent } from '../../base/notices.js';
import { defineOperation } from '../../core/call/define-operation.js';
import {
  deepArgument,
  examineInstallation,
  examineSignIn,
  examineTenant,
  NOT_DEEP,
  nothingFailed,
} from './health-checks.js';

export const diagnostics = defineOperation({
  name: 'diagnostics',
  summary: 'Check the whole set-up and every known tenant, for troubleshooting or a bug report.',
  toolset: 'session',
  effect: 'read',
  needs: ['sign-in'],
  example: {},
  input: { deep: deepArgument },
  async run({ deep = true }, context) {
    if (!deep) context.note(forAgent('left_out', NOT_DEEP));
    const { session } = context;
    const current = await session.choose();
    const isNamed = context.tenant.origin !== current.tenant.origin;
    const tenants = isNamed ? [context.tenant] : await session.knownTenants();
    const byTenant = await Promise.all(
      tenants.map(async (tenant) =>
        (await examineTenant(context, tenant, deep)).map((finding) => ({
          tenant: tenant.alias,
          ...finding,
        })),
      ),
    );
    const checks = [
      ...(await examineInstallation(session)),
      ...(await examineSignIn(session)),
      ...byTenant.flat(),
    ];
    const passed = nothingFailed(checks);
    if (!passed) context.markIncomplete();
    const { version, facts } = session.installation;
    return {
      passed,
      version,
      tenant: current.tenant.alias,
      chosen_by: current.by,
      ...facts,
      checks,
    };
  },
});
