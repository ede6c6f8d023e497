export type { Ports } from './container/tokens.js';
export { createSuppa, type SuppaOptions } from './main/create-suppa.js';
export type { BuiltInOperation, InputOf, ResultOf, Suppa } from './main/library-calls.js';
export { callRead } from './main/library-reads.js';
export type { TypedSuppa } from './main/library-records.js';
export type {
  FilterOf,
  NewValuesOf,
  RowOf,
  TenantSchema,
  ValuesOf,
} from './main/library-schema.js';

/** The copy that the operations use, for a plugin that has none of its own. */
export * as z from 'zod';
export { SuppaError, type ErrorCode } from './domain/base/errors.js';
export type { Json, JsonObject } from './domain/base/json.js';
export type { Notice, NoticeCode } from './domain/base/notices.js';
export { pageOf, type Answer, type Page } from './domain/core/call/answer.js';
export type { CallContext, Progress } from './domain/core/call/call-context.js';
export type { DryRun, Preview } from './domain/core/call/preview.js';
export { defineOperation, type Gate, type Operation } from './domain/core/call/define-operation.js';
export type { Effect } from './domain/core/settings/effects.js';
export type { CallOptions } from './domain/core/pipeline/open-call.js';
export type { Plan, Step, Steps } from './domain/core/call/plan.js';
export type {
  AutomationDetails,
  AutomationNode,
} from './domain/operations/automations/get-automation.js';
export type {
  EntityDescription,
  FieldDescription,
} from './domain/operations/records/entity-description.js';
export type {
  ReportedChange,
  SchemaDiff,
} from './domain/operations/schema/as-code/diff-schemas.js';
export type { Filter, FilterInput } from './domain/platform/filters.js';
export type { Order } from './domain/platform/order.js';
export type { Projection } from './domain/platform/projection.js';
export { planCreate } from './domain/core/write/plan-create.js';
export { planDelete } from './domain/core/write/plan-delete.js';
export { planUpdate } from './domain/core/write/plan-update.js';
export { joinPlans } from './domain/core/write/join-plans.js';

export type { AuditEntry, AuditLog } from './domain/ports/audit-log.js';
export type { Journal } from './domain/ports/journal.js';
export type { SharedValues } from './domain/ports/team-store.js';
export type { Person } from './domain/ports/person.js';
export type { Presentation } from './domain/ports/presentation.js';
export type { Clock } from './domain/ports/clock.js';
export type { Credential, CredentialStore } from './domain/ports/credential-store.js';
export type { Locks } from './domain/ports/locks.js';
export type { Logger } from './domain/ports/logger.js';
export type { Query, RecordReader, RecordWriter, Row } from './domain/ports/records-api.js';
export type { Releases } from './domain/ports/releases.js';
export type {
  EntitySchema,
  EntitySummary,
  FieldSchema,
  SchemaReader,
} from './domain/ports/schema-api.js';
export type { SignInPage } from './domain/ports/sign-in-page.js';
export type { CallScope, Identity, SuppaApi, SuppaConnector } from './domain/ports/suppa-api.js';
export type { Tenant, TenantRegistry } from './domain/ports/tenant-registry.js';
