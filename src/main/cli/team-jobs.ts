import type { WithTeam } from '../../adapters/driving/cli/team-commands.js';
import { TeamRoster } from '../../adapters/driving/oauth/team-roster.js';
import { createContainer } from '../../container/container.js';
import { TOKENS } from '../../container/tokens.js';
import { openTeamState, publicOrigin } from '../http/team-state.js';
import { commandSettings } from './command-core.js';

export const withTeam: WithTeam = async (io, named, work) => {
  const settings = await commandSettings(io);
  const container = createContainer(settings);
  const { tenant } = await container.get(TOKENS.tenantChoice).current(named);
  const site = { origin: publicOrigin(settings), tenantOrigin: tenant.origin };
  const logs = { audit: container.get(TOKENS.audit), logger: container.get(TOKENS.logger) };
  const { store, values, signIns } = await openTeamState(settings, site, logs, false);
  try {
    return await work(new TeamRoster(values, signIns));
  } finally {
    await store.close();
  }
};
