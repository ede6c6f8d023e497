import { defineOperation } from '../../core/operation/define-operation.js';
import { currentUser } from '../../core/session/current-user.js';

export const getMe = defineOperation({
  name: 'get_me',
  summary: 'Show the signed-in user and the tenant that calls go to.',
  toolset: 'session',
  effect: 'read',
  alwaysListed: true,
  example: {},
  input: {},
  async run(_args, context) {
    return { ...(await currentUser(context)), tenant: context.tenant.alias };
  },
});
