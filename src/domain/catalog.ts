import { ANALYSIS_TOOLSET } from './operations/analysis/analysis-toolset.js';
import { AUTOMATIONS_TOOLSET } from './operations/automations/automations-toolset.js';
import { BACKUP_TOOLSET } from './operations/backup/backup-toolset.js';
import { BULK_TOOLSET } from './operations/bulk/bulk-toolset.js';
import { checkTenant } from './operations/check-up/check-tenant.js';
import { CUSTOM_FIELDS_TOOLSET } from './operations/custom-fields/custom-fields-toolset.js';
import { DOCS_TOOLSET } from './operations/docs/docs-toolset.js';
import { DOCUMENT_OPERATIONS } from './operations/documents/documents-operations.js';
import { ENTITY_CODE_TOOLSET } from './operations/entity-code/entity-code-toolset.js';
import { FILES_TOOLSET } from './operations/files/files-toolset.js';
import { FIND_TOOLSET } from './operations/find/find-toolset.js';
import { FORMS_TOOLSET } from './operations/forms/forms-toolset.js';
import { MIGRATION_TOOLSET } from './operations/migration/migration-toolset.js';
import { RECORDS_TOOLSET } from './operations/records/records-toolset.js';
import { SCHEMA_TOOLSET } from './operations/schema/schema-toolset.js';
import { SESSION_TOOLSET } from './operations/session/session-toolset.js';
import { TASKS_TOOLSET } from './operations/tasks/tasks-toolset.js';

/** The one table. Tools, commands, the library's types and the reference all derive from it. */
export const CATALOG = [
  ...SESSION_TOOLSET,
  ...FIND_TOOLSET,
  ...TASKS_TOOLSET,
  ...RECORDS_TOOLSET,
  ...BULK_TOOLSET,
  ...ANALYSIS_TOOLSET,
  checkTenant,
  ...BACKUP_TOOLSET,
  ...DOCS_TOOLSET,
  ...FILES_TOOLSET,
  ...DOCUMENT_OPERATIONS,
  ...SCHEMA_TOOLSET,
  ...CUSTOM_FIELDS_TOOLSET,
  ...MIGRATION_TOOLSET,
  ...AUTOMATIONS_TOOLSET,
  ...FORMS_TOOLSET,
  ...ENTITY_CODE_TOOLSET,
] as const;
