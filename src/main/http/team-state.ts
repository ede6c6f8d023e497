import { randomBytes } from 'node:crypto';
import { SuppaError } from '../../domain/base/errors.js';
import type { Logger } from '../../domain/ports/logger.js';
import type { TeamStore } from '../../domain/ports/team-store.js';
import { homeFolder, type Settings } from '../../settings/settings.js';

const TWENTY_YEARS = 20 * 365 * 86_400;

/** A lone server makes its own secret, so that there is nothing to set up. */
async function keptSecret({ values }: TeamStore): Promise<string> {
  const made = randomBytes(32).toString('base64url');
  await values.add('secret', made, TWENTY_YEARS);
  return (await values.get('secret')) ?? made;
}

export async function openTeamState(
  settings: Settings,
  logger: Logger,
): Promise<{ store: TeamStore; secret: string }> {
  const { SUPPA_REDIS_URL: url, SUPPA_HTTP_SECRET: secret } = settings;
  if (url === undefined) {
    const { homeTeamStore } = await import('../../adapters/driven/home-files/team-folder.js');
    const store = homeTeamStore(homeFolder(settings));
    return { store, secret: secret ?? (await keptSecret(store)) };
  }
  if (secret === undefined) {
    throw new SuppaError(
      'invalid_setting',
      'SUPPA_REDIS_URL needs SUPPA_HTTP_SECRET, which encrypts what is kept there.',
      'Give every replica the same 32 or more random characters, as from openssl rand -base64 32.',
    );
  }
  const { redisTeamStore } = await import('../../adapters/driven/redis/redis-team-store.js');
  return { store: await redisTeamStore(url, logger), secret };
}
