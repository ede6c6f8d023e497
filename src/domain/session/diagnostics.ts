import { defineOperation } from '../operation/define-operation.js';
import { examineInstallation, examineTenant, nothingFailed } from './examinations.js';

export const diagnostics = defineOperation({
  name: 'diagnostics',
  summary: 'Check the whole set-up and every known tenant, for troubleshooting or a bug report.',
  toolset: 'session',
  effect: 'read',
  input: {},
  async run(_args, context) {
    const { session } = context;
    const current = await session.choose();
    const isNamed = context.tenant.origin !== current.tenant.origin;
    const tenants = isNamed ? [context.tenant] : await session.knownTenants();
    const byTenant = await Promise.all(
      tenants.map(async (tenant) =>
        (await examineTenant(context, tenant)).map((finding) => ({
          tenant: tenant.alias,
          ...finding,
        })),
      ),
    );
    const checks = [...(await examineInstallation(session)), ...byTenant.flat()];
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
