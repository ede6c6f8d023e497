import { defineOperation } from '../../core/call/define-operation.js';
import { currentUser } from '../../core/read/current-user.js';

export const getMe = defineOperation({
  name: 'get_me',
  summary: 'Show the signed-in user (who am I), the tenant that calls go to, and the local time.',
  toolset: 'session',
  effect: 'read',
  alwaysListed: true,
  commandAliases: ['whoami'],
  example: {},
  input: {},
  async run(_args, context) {
    const { tenant, calendar } = context;
    return {
      ...(await currentUser(context)),
      tenant: tenant.alias,
      time_zone: calendar.zone,
      local_time: calendar.local(),
    };
  },
});
