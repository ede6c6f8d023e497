import { ContainerModule, type ResolutionContext } from 'inversify';
import { predecessorTenants } from '../adapters/driven/home-files/predecessor-tenants.js';
import { memoryValues } from '../adapters/driven/memory/memory-values.js';
import type { CallParts } from '../domain/core/pipeline/open-call.js';
import { Pipeline } from '../domain/core/pipeline/pipeline.js';
import { SchemaCache } from '../domain/core/schemas/schema-cache.js';
import { TenantChoice } from '../domain/core/session/tenant-choice.js';
import type { CoreSettings } from '../domain/core/settings/settings.js';
import type { KnownTenants, TenantRegistry } from '../domain/ports/tenant-registry.js';
import { installationOf } from '../settings/installation.js';
import { coreSettings } from '../settings/settings.js';
import { TOKENS } from './tokens.js';

function pipelineParts(services: ResolutionContext): CallParts {
  const [settings, core] = [services.get(TOKENS.settings), services.get(TOKENS.coreSettings)];
  const clock = services.get(TOKENS.clock);
  return {
    catalogue: services.get(TOKENS.catalogue),
    settings: core,
    connector: services.get(TOKENS.api),
    codecs: services.get(TOKENS.codecs),
    tenants: services.get(TOKENS.tenantChoice),
    stored: services.get(TOKENS.credentials),
    credentials: services.get(TOKENS.keys),
    locks: services.get(TOKENS.locks),
    signInPage: services.get(TOKENS.signInPage),
    releases: services.get(TOKENS.releases),
    disk: services.get(TOKENS.disk),
    backups: services.get(TOKENS.backups),
    tables: services.get(TOKENS.tables),
    sql: services.get(TOKENS.sql),
    documents: services.get(TOKENS.documents),
    bookshelf: services.get(TOKENS.bookshelf),
    legacy: services.get(TOKENS.legacy),
    sources: services.get(TOKENS.sources),
    journal: settings.SUPPA_JOURNAL ? services.get(TOKENS.journal) : undefined,
    // Whoever turns the journal off wants no values on disk.
    previews: {
      values: settings.SUPPA_JOURNAL ? services.get(TOKENS.previews) : memoryValues(),
      isShared: settings.SUPPA_JOURNAL,
      owner: '',
    },
    audit: services.get(TOKENS.audit),
    installation: installationOf(settings, predecessorTenants(services.get(TOKENS.home))),
    schemaCache: new SchemaCache(clock, core.schemaTtlSeconds),
    clock,
    logger: services.get(TOKENS.logger),
  };
}

const tenantChoice = (
  registry: TenantRegistry,
  { baseUrl }: CoreSettings,
  atStart: KnownTenants | undefined,
): TenantChoice => new TenantChoice(registry, baseUrl, atStart);

export const coreServices = new ContainerModule(({ bind }) => {
  bind(TOKENS.coreSettings).toResolvedValue(coreSettings, [TOKENS.settings]);
  bind(TOKENS.tenantChoice).toResolvedValue(tenantChoice, [
    TOKENS.tenants,
    TOKENS.coreSettings,
    TOKENS.tenantsAtStart,
  ]);
  bind(TOKENS.pipelineParts).toDynamicValue(pipelineParts);
  bind(TOKENS.core).toResolvedValue(
    (parts: CallParts) => new Pipeline(parts),
    [TOKENS.pipelineParts],
  );
});
