import type { Operation } from './core/call/define-operation.js';

type Loader = () => Promise<readonly Operation[]>;

const TOOLSET_LOADERS: Record<string, Loader | undefined> = {
  session: async () => (await import('./operations/session/session-toolset.js')).SESSION_TOOLSET,
  find: async () => (await import('./operations/find/find-toolset.js')).FIND_TOOLSET,
  tasks: async () => (await import('./operations/tasks/tasks-toolset.js')).TASKS_TOOLSET,
  records: async () => (await import('./operations/records/records-toolset.js')).RECORDS_TOOLSET,
  bulk: async () => (await import('./operations/bulk/bulk-toolset.js')).BULK_TOOLSET,
  analysis: async () => [
    ...(await import('./operations/analysis/analysis-toolset.js')).ANALYSIS_TOOLSET,
    (await import('./operations/check-up/check-tenant.js')).checkTenant,
  ],
  backup: async () => (await import('./operations/backup/backup-toolset.js')).BACKUP_TOOLSET,
  docs: async () => (await import('./operations/docs/docs-toolset.js')).DOCS_TOOLSET,
  files: async () => [
    ...(await import('./operations/files/files-toolset.js')).FILES_TOOLSET,
    ...(await import('./operations/documents/documents-operations.js')).DOCUMENT_OPERATIONS,
  ],
  schema: async () => (await import('./operations/schema/schema-toolset.js')).SCHEMA_TOOLSET,
  'custom-fields': async () =>
    (await import('./operations/custom-fields/custom-fields-toolset.js')).CUSTOM_FIELDS_TOOLSET,
  migration: async () =>
    (await import('./operations/migration/migration-toolset.js')).MIGRATION_TOOLSET,
  automations: async () =>
    (await import('./operations/automations/automations-toolset.js')).AUTOMATIONS_TOOLSET,
  forms: async () => (await import('./operations/forms/forms-toolset.js')).FORMS_TOOLSET,
  'entity-code': async () =>
    (await import('./operations/entity-code/entity-code-toolset.js')).ENTITY_CODE_TOOLSET,
};

const loadCatalog: Loader = async () => (await import('./catalog.js')).CATALOG;

/** One toolset of the catalogue, which loads in a fraction of the time, or else all of it. */
export const loadOperations = (toolset = ''): ReturnType<Loader> =>
  (TOOLSET_LOADERS[toolset] ?? loadCatalog)();
