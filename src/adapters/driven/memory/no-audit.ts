import type { AuditLog } from '../../../domain/ports/audit-log.js';

export const noAudit: AuditLog = { begin: async () => async () => undefined };
