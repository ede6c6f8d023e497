import { defineOperation } from '../operation/define-operation.js';
import { examineInstallation, examineTenant, nothingFailed } from './examinations.js';

export const healthCheck = defineOperation({
  name: 'health_check',
  summary: 'Check the settings, the token and the connection to the tenant, and say what to mend.',
  toolset: 'session',
  effect: 'read',
  input: {},
  async run(_args, context) {
    const { session, tenant } = context;
    const checks = [
      ...(await examineInstallation(session)),
      ...(await examineTenant(context, tenant)),
    ];
    const passed = nothingFailed(checks);
    if (!passed) context.markIncomplete();
    return { passed, version: session.installation.version, tenant: tenant.alias, checks };
  },
});
