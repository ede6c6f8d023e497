import { randomBytes } from 'node:crypto';
import { journalCipher } from '../../adapters/driving/oauth/journal-cipher.js';
import { LIFETIMES } from '../../adapters/driving/oauth/lifetimes.js';
import {
  deriveKey,
  SealedValues,
  type Secrets,
} from '../../adapters/driving/oauth/sealed-values.js';
import { idOf, SignIns, type AccessLog } from '../../adapters/driving/oauth/sign-ins.js';
import { noServerHere, TeamRoster } from '../../adapters/driving/oauth/team-roster.js';
import { messageOf, SuppaError } from '../../domain/base/errors.js';
import type { AuditLog } from '../../domain/ports/audit-log.js';
import type { Logger } from '../../domain/ports/logger.js';
import type { JournalCipher, TeamStore } from '../../domain/ports/team-store.js';
import { homeFolder, type Settings } from '../../settings/settings.js';

const KEPT_SECRET = 'secret';
/** Under the secret in use, once nothing is left under another. The number is that of the team's formats. */
const IS_SEALED = 'sealed 2';
const UNOPENED =
  'The store holds sign-ins or blocks of another secret, public URL or tenant, which do not count here. If the secret has changed, give the earlier one in SUPPA_HTTP_OLD_SECRET.';
const LONGEST_RESEALING_MS = 30 * 60_000;

/** The server and its tenant. A server that is pointed at another tenant must not find this one's tokens. */
export type Site = { origin: string; tenantOrigin: string };

export interface TeamState {
  store: TeamStore;
  secrets: Secrets;
  values: SealedValues;
  cipher: JournalCipher;
  signIns: SignIns;
}

export function publicOrigin({ SUPPA_PUBLIC_URL: origin }: Settings): string {
  if (origin !== undefined) return origin;
  throw new SuppaError(
    'invalid_setting',
    "A team's server needs the address at which people reach it.",
    'Set SUPPA_PUBLIC_URL, such as https://mcp.example.com, in the environment and not in .env.',
  );
}

async function openStore(settings: Settings, logger: Logger): Promise<TeamStore> {
  const { SUPPA_REDIS_URL: url, SUPPA_HTTP_SECRET: secret } = settings;
  if (url === undefined) {
    const { homeTeamStore } = await import('../../adapters/driven/home-files/team-folder.js');
    return homeTeamStore(homeFolder(settings));
  }
  if (secret === undefined) {
    throw new SuppaError(
      'invalid_setting',
      'SUPPA_REDIS_URL needs SUPPA_HTTP_SECRET, which encrypts what is kept there.',
      'Give every replica the same 32 or more random characters, as from openssl rand -base64 32.',
    );
  }
  const { redisTeamStore } = await import('../../adapters/driven/redis/redis-team-store.js');
  return redisTeamStore(url, logger);
}

/** A lone server makes its own secret, so that there is nothing to set up. One that is set later replaces it. */
async function secretsOf(
  settings: Settings,
  { values }: TeamStore,
  mayMake: boolean,
): Promise<Secrets | undefined> {
  const { SUPPA_HTTP_SECRET: given, SUPPA_HTTP_OLD_SECRET: old } = settings;
  if (given === undefined && mayMake)
    await values.add(KEPT_SECRET, randomBytes(32).toString('base64url'), LIFETIMES.forGood);
  const [secret, ...earlier] = new Set(
    [given, await values.get(KEPT_SECRET), old].filter((one) => one !== undefined),
  );
  return secret === undefined ? undefined : [secret, ...earlier];
}

/** The log must not stand in the way of ending an access, so a fault in it is only reported. */
function accessLog({ audit, logger }: Logs, tenant: string): AccessLog {
  return async (action, { owner, host }, outcome) => {
    const time = new Date().toISOString();
    const entry = {
      time,
      tenant,
      user: idOf(owner),
      person: owner.name,
      host,
      operation: 'team',
      action,
      entity: null,
      ids: [],
    };
    try {
      await (
        await audit.begin(entry)
      )(outcome, []);
    } catch (error) {
      logger.log(
        'error',
        `${messageOf(error)} The line that it lacks: ${JSON.stringify({ ...entry, outcome })}`,
      );
    }
  };
}

type Logs = { audit: AuditLog; logger: Logger };

export async function openTeamState(
  settings: Settings,
  site: Site,
  logs: Logs,
  isServer: boolean,
): Promise<TeamState> {
  const store = await openStore(settings, logs.logger);
  const given = await secretsOf(settings, store, isServer);
  if (!given) {
    await store.close();
    throw noServerHere();
  }
  const forSite = (secret: string): string =>
    deriveKey(secret, `${site.origin} ${site.tenantOrigin}`).toString('base64');
  const secrets: Secrets = [forSite(given[0]), ...given.slice(1).map(forSite)];
  const values = new SealedValues(store, secrets);
  const signIns = new SignIns(values, store.locks, accessLog(logs, site.tenantOrigin));
  return { store, secrets, values, signIns, cipher: journalCipher(given) };
}

/** Encrypts the journals of an earlier release, and moves all that an earlier secret sealed under the one in use. */
export async function resealAll(
  settings: Settings,
  { store, secrets, values, cipher, signIns }: TeamState,
  logger: Logger,
): Promise<void> {
  async function reseal(): Promise<void> {
    if (secrets.length === 1 && (await values.get(IS_SEALED)) !== undefined) return;
    const moved = await values.reseal();
    if ((await values.countStrangers()) > 0) logger.log('warn', UNOPENED);
    const isWhole = await store.rewriteJournals(cipher.reseal);
    // A change that another process is still writing is left to the next start.
    await (isWhole ? values.set(IS_SEALED, '', LIFETIMES.forGood) : values.remove(IS_SEALED));
    if (moved === 0) return;
    // A person may have signed in while their block was under a secret that the server lacked.
    await new TeamRoster(values, signIns).enforceBlocks();
    if (isWhole && settings.SUPPA_HTTP_SECRET !== undefined) await store.values.remove(KEPT_SECRET);
  }
  await store.locks.hold('reseal', reseal, AbortSignal.timeout(LONGEST_RESEALING_MS));
}
