import type { ServiceIdentifier } from 'inversify';
import type { HttpConnector } from '../adapters/driven/suppa-http/http-connector.js';
import type { ProfileFolder } from '../adapters/driven/suppa-http/profile-folder.js';
import type { Transport } from '../adapters/driven/suppa-http/transport.js';
import type { Catalogue } from '../domain/core/call/find-operation.js';
import type { CallParts } from '../domain/core/pipeline/open-call.js';
import type { Core } from '../domain/core/pipeline/pipeline.js';
import type { TenantChoice } from '../domain/core/session/tenant-choice.js';
import type { CoreSettings } from '../domain/core/settings/settings.js';
import type { AuditLog } from '../domain/ports/audit-log.js';
import type { BackupStorage } from '../domain/ports/backups.js';
import type { Bookshelf } from '../domain/ports/bookshelf.js';
import type { Clock } from '../domain/ports/clock.js';
import type { CodecSource } from '../domain/ports/codecs.js';
import type { CredentialStore } from '../domain/ports/credential-store.js';
import type { Documents } from '../domain/ports/documents.js';
import type { Journal } from '../domain/ports/journal.js';
import type { LegacyConnector } from '../domain/ports/legacy-api.js';
import type { Locks } from '../domain/ports/locks.js';
import type { Logger } from '../domain/ports/logger.js';
import type { Releases } from '../domain/ports/releases.js';
import type { SignInPage } from '../domain/ports/sign-in-page.js';
import type { SourceReader } from '../domain/ports/source-reader.js';
import type { SqlEngine } from '../domain/ports/sql.js';
import type { SuppaConnector } from '../domain/ports/suppa-api.js';
import type { Tables } from '../domain/ports/tables.js';
import type { SharedValues } from '../domain/ports/team-store.js';
import type { KnownTenants, TenantRegistry } from '../domain/ports/tenant-registry.js';
import type { Settings } from '../settings/settings.js';

/** The adapters that a program may replace. */
export interface Ports {
  api: SuppaConnector;
  credentials: CredentialStore;
  tenants: TenantRegistry;
  locks: Locks;
  signInPage: SignInPage;
  releases: Releases;
  disk: CallParts['disk'];
  backups: BackupStorage;
  tables: Tables;
  sql: SqlEngine;
  documents: Documents;
  bookshelf: Bookshelf;
  sources: SourceReader;
  legacy: LegacyConnector;
  journal: Journal;
  previews: SharedValues;
  audit: AuditLog;
  clock: Clock;
  logger: Logger;
}

const token = <Service>(name: string): ServiceIdentifier<Service> => Symbol(name);

export const PORTS: { [Name in keyof Ports]: ServiceIdentifier<Ports[Name]> } = {
  api: token('api'),
  credentials: token('credentials'),
  tenants: token('tenants'),
  locks: token('locks'),
  signInPage: token('signInPage'),
  releases: token('releases'),
  disk: token('disk'),
  backups: token('backups'),
  tables: token('tables'),
  sql: token('sql'),
  documents: token('documents'),
  bookshelf: token('bookshelf'),
  sources: token('sources'),
  legacy: token('legacy'),
  journal: token('journal'),
  previews: token('previews'),
  audit: token('audit'),
  clock: token('clock'),
  logger: token('logger'),
};

export const TOKENS = {
  ...PORTS,
  settings: token<Settings>('settings'),
  coreSettings: token<CoreSettings>('coreSettings'),
  home: token<string>('home'),
  catalogue: token<Catalogue>('catalogue'),
  /** The registry as a server saw it when it started, which may be long before its first call. */
  tenantsAtStart: token<KnownTenants | undefined>('tenantsAtStart'),
  /** `credentials`, under the environment's key. */
  keys: token<CredentialStore>('keys'),
  tenantChoice: token<TenantChoice>('tenantChoice'),
  transport: token<Transport>('transport'),
  profiles: token<ProfileFolder>('profiles'),
  http: token<HttpConnector>('http'),
  codecs: token<CodecSource>('codecs'),
  pipelineParts: token<CallParts>('pipelineParts'),
  core: token<Core>('core'),
};
