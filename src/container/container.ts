import 'reflect-metadata';
import { join } from 'node:path';
import { Container } from 'inversify';
import { AuditFile } from '../adapters/driven/home-files/audit-file.js';
import { fileLocks } from '../adapters/driven/home-files/file-locks.js';
import { JournalFolder } from '../adapters/driven/home-files/journal-folder.js';
import { tenantFile } from '../adapters/driven/home-files/tenant-file.js';
import { lineLogger } from '../adapters/driven/log/line-logger.js';
import { noAudit } from '../adapters/driven/memory/no-audit.js';
import { LoopbackSignIn } from '../adapters/driven/sign-in-page/loopback-sign-in.js';
import { HttpConnector } from '../adapters/driven/suppa-http/http-connector.js';
import { legacyConnector } from '../adapters/driven/suppa-http/legacy-connector.js';
import { ProfileFolder } from '../adapters/driven/suppa-http/profile-folder.js';
import { Door } from '../adapters/driven/suppa-http/tenant-client.js';
import { TokenKeeper } from '../adapters/driven/suppa-http/token-keeper.js';
import { NodeTransport, type Transport } from '../adapters/driven/suppa-http/transport.js';
import { systemClock } from '../adapters/driven/system-clock/system-clock.js';
import { tables } from '../adapters/driven/tables/tables.js';
import { CATALOG } from '../domain/catalog.js';
import type { Operation } from '../domain/core/operation/define-operation.js';
import { Pipeline, type Core, type PipelineParts } from '../domain/core/operation/pipeline.js';
import { SchemaCache } from '../domain/core/read/schema-cache.js';
import { TenantChoice } from '../domain/core/session/tenant-choice.js';
import type { AuditLog } from '../domain/ports/audit-log.js';
import type { Bookshelf } from '../domain/ports/bookshelf.js';
import type { Clock } from '../domain/ports/clock.js';
import type { CredentialStore } from '../domain/ports/credential-store.js';
import type { Journal } from '../domain/ports/journal.js';
import type { LegacyConnector } from '../domain/ports/legacy-api.js';
import type { Locks } from '../domain/ports/locks.js';
import type { Logger } from '../domain/ports/logger.js';
import type { Releases } from '../domain/ports/releases.js';
import type { SignInPage } from '../domain/ports/sign-in-page.js';
import type { SourceReader } from '../domain/ports/source-reader.js';
import type { SuppaConnector } from '../domain/ports/suppa-api.js';
import type { Tables } from '../domain/ports/tables.js';
import type { KnownTenants, TenantRegistry } from '../domain/ports/tenant-registry.js';
import { installationOf } from '../main/installation.js';
import { auditPath, coreSettings, homeFolder, type Settings } from '../settings/settings.js';
import { configuredStore, underEnvironment } from './credential-stores.js';
import { lazyBookshelf, lazyDisk, lazySources } from './local-files.js';
import { releasesFor } from './releases.js';

export interface Ports {
  api: SuppaConnector;
  credentials: CredentialStore;
  tenants: TenantRegistry;
  locks: Locks;
  signInPage: SignInPage;
  releases: Releases;
  disk: PipelineParts['disk'];
  tables: Tables;
  bookshelf: Bookshelf;
  sources: SourceReader;
  legacy: LegacyConnector;
  journal: Journal;
  audit: AuditLog;
  clock: Clock;
  logger: Logger;
}

export interface Services extends Ports {
  /** `credentials`, under the environment's key. */
  keys: CredentialStore;
  choice: TenantChoice;
  transport: Transport;
  http: HttpConnector;
  core: Core;
}

export type Get = <Name extends keyof Services>(name: Name) => Services[Name];
type Factories = { [Name in keyof Services]: (get: Get) => Services[Name] };

function factories(
  settings: Settings,
  { operations = CATALOG, tenantsAtStart }: Wiring,
): Factories {
  const home = homeFolder(settings);
  const core = coreSettings(settings);
  const door = {
    ...core,
    timeoutSeconds: settings.SUPPA_HTTP_TIMEOUT,
    retryCount: settings.SUPPA_RETRY_COUNT,
  };
  return {
    clock: () => systemClock,
    logger: () =>
      lineLogger(
        settings.SUPPA_MCP_DEBUG ? 'debug' : settings.SUPPA_LOG_LEVEL,
        settings.SUPPA_LOG_FILE,
      ),
    tenants: () => tenantFile(home),
    choice: (get) => new TenantChoice(get('tenants'), core.baseUrl, tenantsAtStart),
    credentials: () => configuredStore(settings),
    keys: (get) => underEnvironment(get('credentials'), settings),
    locks: () => fileLocks(home),
    signInPage: () =>
      new LoopbackSignIn({
        port: settings.SUPPA_MCP_LOGIN_PORT,
        lifetimeSeconds: settings.SUPPA_MCP_LOGIN_TIMEOUT,
        opensBrowser: !settings.SUPPA_MCP_NO_BROWSER,
        googleClientId: settings.SUPPA_GOOGLE_CLIENT_ID,
      }),
    releases: (get) => releasesFor(settings, get('clock')),
    disk: () => ({
      whole: lazyDisk(),
      confined: lazyDisk({ roots: settings.SUPPA_FILE_ROOTS, ownHome: home }),
    }),
    bookshelf: () => lazyBookshelf(settings.SUPPA_DOCS_DIR),
    tables: () => tables,
    sources: () => lazySources,
    journal: () => new JournalFolder(join(home, 'journal')),
    audit(get) {
      const path = auditPath(settings);
      return path === undefined ? noAudit : new AuditFile(path, get('logger'));
    },
    transport: () => new NodeTransport(),
    http: (get) =>
      new HttpConnector(
        new Door(door, get('transport'), get('clock'), get('logger')),
        new TokenKeeper(get('keys'), get('locks'), get('clock')),
        new ProfileFolder(join(home, 'profiles')),
        get('clock'),
      ),
    legacy: (get) =>
      legacyConnector(get('http'), settings.SUPPA_V1_BASE_URL, {
        key: settings.SUPPA_V1_API_KEY,
        accessToken: settings.SUPPA_V1_ACCESS_TOKEN,
      }),
    api: (get) => get('http'),
    core: (get) =>
      new Pipeline({
        operations,
        settings: core,
        connector: get('api'),
        tenants: get('choice'),
        stored: get('credentials'),
        credentials: get('keys'),
        locks: get('locks'),
        signInPage: get('signInPage'),
        releases: get('releases'),
        disk: get('disk'),
        tables: get('tables'),
        bookshelf: get('bookshelf'),
        legacy: get('legacy'),
        sources: get('sources'),
        journal: settings.SUPPA_JOURNAL ? get('journal') : undefined,
        audit: get('audit'),
        installation: installationOf(settings),
        schemaCache: new SchemaCache(get('clock'), core.schemaTtlSeconds),
        clock: get('clock'),
        logger: get('logger'),
      }),
  };
}

export interface Wiring {
  /** Replacements for the built-in adapters. */
  ports?: Partial<Services> | undefined;
  operations?: readonly Operation[] | undefined;
  /** The registry as a server saw it when it started, which may be long before its first call. */
  tenantsAtStart?: KnownTenants | undefined;
}

/** The composition root: settings in, wired services out. Each is made once, at its first use. */
export function wire(settings: Settings, wiring: Wiring = {}): Get {
  const container = new Container({ defaultScope: 'Singleton' });
  const get: Get = (name) => container.get(name);
  const replaced = new Map<string, unknown>(Object.entries(wiring.ports ?? {}));
  for (const [name, make] of Object.entries(factories(settings, wiring))) {
    container.bind(name).toDynamicValue(() => replaced.get(name) ?? make(get));
  }
  return get;
}
