export type { Ports } from './container/container.js';
export { createSuppa } from './container/create-suppa.js';
export type {
  BuiltInOperation,
  InputOf,
  ResultOf,
  Suppa,
  SuppaOptions,
} from './container/create-suppa.js';

/** The copy that the operations use, for a plugin that has none of its own. */
export * as z from 'zod';
export { SuppaError, type ErrorCode } from './domain/errors.js';
export type { Json, JsonObject } from './domain/json.js';
export { pageOf, type Answer, type Page } from './domain/operation/answer.js';
export type { CallContext, Progress } from './domain/operation/call-context.js';
export type { DryRun, Preview } from './domain/operation/confirm-gate.js';
export { defineOperation, type Gate, type Operation } from './domain/operation/define-operation.js';
export type { Effect } from './domain/operation/effects.js';
export type { CallOptions } from './domain/operation/open-call.js';
export type { Plan, Step, Steps } from './domain/operation/plan.js';
export type { Filter, FilterInput } from './domain/query/filters.js';
export type { Order } from './domain/query/order.js';
export type { Projection } from './domain/query/projection.js';
export { planCreate } from './domain/records/plan-create.js';
export { planDelete } from './domain/records/plan-delete.js';
export { planUpdate } from './domain/records/plan-update.js';

export type { AuditEntry, AuditLog } from './domain/ports/audit-log.js';
export type { Journal } from './domain/ports/journal.js';
export type { Person } from './domain/ports/person.js';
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
