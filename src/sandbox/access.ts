import { Refusal } from './refusal.js';
import { ENTITIES } from './schema/core-entities.js';
import type { Table } from './store/table.js';
import type { Session } from './store/tenant.js';

const CLOSED_TO_INTEGRATORS = new Set(['Tasks', 'Projects', 'StageWorkflows']);

/** Documented: an integrator key gets `[]` or 403 on tasks, projects and workflows. */
export function canRead({ userId }: Session, entityName: string): boolean {
  return userId !== null || !CLOSED_TO_INTEGRATORS.has(entityName);
}

export function writableTable(session: Session, entityName: string): Table {
  const table = session.tenant.table(entityName);
  if (!canRead(session, entityName) || entityName === ENTITIES.name) {
    throw new Refusal(403, `Not permitted to change ${entityName}`);
  }
  return table;
}
