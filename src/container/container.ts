import { Container } from 'inversify';
import type { Transport } from '../adapters/driven/suppa-http/transport.js';
import { CATALOG } from '../domain/catalog.js';
import type { Operation } from '../domain/core/operation/define-operation.js';
import type { KnownTenants } from '../domain/ports/tenant-registry.js';
import type { Settings } from '../settings/settings.js';
import { coreServices } from './core-services.js';
import { fileAdapters } from './file-adapters.js';
import { homeAdapters } from './home-adapters.js';
import { systemAdapters } from './system-adapters.js';
import { tenantAdapters } from './tenant-adapters.js';
import { PORTS, TOKENS, type Ports } from './tokens.js';

export interface Wiring {
  /** Replacements for the built-in adapters. */
  ports?: Partial<Ports> | undefined;
  /** What carries the HTTP adapter's requests. */
  transport?: Transport | undefined;
  operations?: readonly Operation[] | undefined;
  tenantsAtStart?: KnownTenants | undefined;
}

const isPort = (name: string): name is keyof Ports => name in PORTS;

function rebindPort<Name extends keyof Ports>(
  container: Container,
  name: Name,
  adapter: Ports[Name] | undefined,
): void {
  if (adapter !== undefined) container.rebind<Ports[Name]>(PORTS[name]).toConstantValue(adapter);
}

/** Settings in, wired services out. Each is made once, at its first use. */
export function createContainer(
  settings: Settings,
  { ports = {}, operations = CATALOG, tenantsAtStart, transport }: Wiring = {},
): Container {
  const container = new Container({ defaultScope: 'Singleton' });
  container.bind(TOKENS.settings).toConstantValue(settings);
  container.bind(TOKENS.operations).toConstantValue(operations);
  container.bind(TOKENS.tenantsAtStart).toConstantValue(tenantsAtStart);
  container.load(systemAdapters, homeAdapters, fileAdapters, tenantAdapters, coreServices);
  for (const name of Object.keys(ports).filter(isPort)) rebindPort(container, name, ports[name]);
  if (transport) container.rebind(TOKENS.transport).toConstantValue(transport);
  return container;
}
