import { Container } from 'inversify';
import { join } from 'node:path';
import 'reflect-metadata';
import { lineLogger } from '../adapters/driven/log/line-logger.js';
import { memoryCredentials } from '../adapters/driven/memory/memory-credentials.js';
import { memoryTenants } from '../adapters/driven/memory/memory-tenants.js';
import { Door } from '../adapters/driven/suppa-http/door.js';
import { HttpConnector } from '../adapters/driven/suppa-http/http-connector.js';
import { ProfileFolder } from '../adapters/driven/suppa-http/profile-folder.js';
import { NodeTransport, type Transport } from '../adapters/driven/suppa-http/transport.js';
import { systemClock } from '../adapters/driven/system-clock/system-clock.js';
import { CATALOG } from '../domain/catalog.js';
import type { Operation } from '../domain/operation/define-operation.js';
import { Pipeline, type Core } from '../domain/operation/pipeline.js';
import type { Clock } from '../domain/ports/clock.js';
import type { CredentialStore } from '../domain/ports/credential-store.js';
import type { Logger } from '../domain/ports/logger.js';
import type { SuppaConnector } from '../domain/ports/suppa-api.js';
import type { TenantRegistry } from '../domain/ports/tenant-registry.js';
import { SchemaCache } from '../domain/schema/schema-cache.js';
import { DEFAULT_ORIGIN } from '../domain/session/origins.js';
import { coreSettings, homeFolder, type Settings } from './settings.js';

export interface Ports {
  api: SuppaConnector;
  credentials: CredentialStore;
  tenants: TenantRegistry;
  clock: Clock;
  logger: Logger;
}

export interface Services extends Ports {
  transport: Transport;
  http: HttpConnector;
  core: Core;
}

export type Get = <Name extends keyof Services>(name: Name) => Services[Name];
type Factories = { [Name in keyof Services]: (get: Get) => Services[Name] };

function factories(settings: Settings, operations: readonly Operation[]): Factories {
  const { SUPPA_BASE_URL: origin = DEFAULT_ORIGIN, SUPPA_API_KEY: accessToken } = settings;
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
    tenants: () => memoryTenants(),
    credentials: () => memoryCredentials(accessToken ? { [origin]: { accessToken } } : {}),
    transport: () => new NodeTransport(),
    http: (get) =>
      new HttpConnector(
        new Door(door, get('transport'), get('clock'), get('logger')),
        get('credentials'),
        new ProfileFolder(join(homeFolder(settings), 'profiles')),
      ),
    api: (get) => get('http'),
    core: (get) =>
      new Pipeline({
        operations,
        settings: core,
        connector: get('api'),
        tenants: get('tenants'),
        schemaCache: new SchemaCache(get('clock'), core.schemaTtlSeconds),
        clock: get('clock'),
        logger: get('logger'),
      }),
  };
}

export interface Wiring {
  /** Replacements for the built-in adapters. */
  ports?: Partial<Services> | undefined;
  operations?: readonly Operation[];
}

/** The composition root: settings in, wired services out. Each is made once, at its first use. */
export function wire(settings: Settings, { ports = {}, operations = CATALOG }: Wiring = {}): Get {
  const container = new Container({ defaultScope: 'Singleton' });
  const get: Get = (name) => container.get(name);
  const replaced = new Map<string, unknown>(Object.entries(ports));
  for (const [name, make] of Object.entries(factories(settings, operations))) {
    container.bind(name).toDynamicValue(() => replaced.get(name) ?? make(get));
  }
  return get;
}
