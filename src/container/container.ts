import { Container } from 'inversify';
import type { Transport } from '../adapters/driven/suppa-http/transport.js';
import { loadOperations } from '../domain/catalog-loader.js';
import type { Operation } from '../domain/core/call/define-operation.js';
import type { Catalogue } from '../domain/core/call/find-operation.js';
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
  /** Operations that are at hand. A built-in one that is not among them loads at its first call. */
  operations?: readonly Operation[] | undefined;
  /** The toolset of a built-in operation, which then loads without the others. */
  toolsetOf?: ((name: string) => string | undefined) | undefined;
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

function catalogueOf({ operations = [], toolsetOf }: Wiring): Catalogue {
  return async (name) =>
    operations.some((operation) => operation.name === name)
      ? operations
      : [...(await loadOperations(toolsetOf?.(name))), ...operations];
}

/** Settings in, wired services out. Each is made once, at its first use. */
export function createContainer(settings: Settings, wiring: Wiring = {}): Container {
  const { ports = {}, tenantsAtStart, transport } = wiring;
  const container = new Container({ defaultScope: 'Singleton' });
  container.bind(TOKENS.settings).toConstantValue(settings);
  container.bind(TOKENS.catalogue).toConstantValue(catalogueOf(wiring));
  container.bind(TOKENS.tenantsAtStart).toConstantValue(tenantsAtStart);
  container.load(systemAdapters, homeAdapters, fileAdapters, tenantAdapters, coreServices);
  for (const name of Object.keys(ports).filter(isPort)) rebindPort(container, name, ports[name]);
  if (transport) container.rebind(TOKENS.transport).toConstantValue(transport);
  return container;
}
