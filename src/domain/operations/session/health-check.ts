import { forAgent } from '../../base/notices.js';
import { defineOperation } from '../../core/call/define-operation.js';
import {
  deepArgument,
  examineInstallation,
  examineTenant,
  NOT_DEEP,
  nothingFailed,
} from './health-checks.js';

export const healthCheck = defineOperation({
  name: 'health_check',
  summary: 'Check the settings, the token and the connection to the tenant, and say what to mend.',
  toolset: 'session',
  effect: 'read',
  needs: ['sign-in'],
  example: {},
  input: { deep: deepArgument },
  async run({ deep = true }, context) {
    if (!deep) context.note(forAgent('left_out', NOT_DEEP));
    const { session, tenant } = context;
    const checks = [
      ...(await examineInstallation(session)),
      ...(await examineTenant(context, tenant, deep)),
    ];
    const passed = nothingFailed(checks);
    if (!passed) context.markIncomplete();
    return { passed, version: session.installation.version, tenant: tenant.alias, checks };
  },
});
