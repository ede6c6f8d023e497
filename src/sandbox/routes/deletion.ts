import type { Hono } from 'hono';
import * as z from 'zod';
import { writableTable } from '../access.js';
import type { SandboxEnv } from '../http/env.js';
import { sendJson } from '../http/send-json.js';
import { compileMatcher } from '../query/match.js';
import type { DeletedScope } from '../query/request.js';
import { conditionsShape } from '../query/request.js';
import { parseOrRefuse } from '../refusal.js';
import type { Row, Table } from '../store/table.js';
import type { Tenant } from '../store/tenant.js';
import { removeRows } from '../write/remove.js';

interface Deletion {
  verb: string;
  deletedScope: DeletedScope;
  apply: (tenant: Tenant, table: Table, rows: Row[]) => void;
}

// Assumed: that restore and delete take the body of remove, and that all three answer {affected}.
const DELETIONS: Deletion[] = [
  { verb: 'remove', deletedScope: 'active', apply: removeRows },
  {
    verb: 'restore',
    deletedScope: 'deleted',
    apply: (tenant, table, rows) =>
      table.patch(rows, { deletedAt: null, updatedAt: tenant.timestamp() }),
  },
  { verb: 'delete', deletedScope: 'all', apply: (_tenant, table, rows) => table.erase(rows) },
];

const bodyShape = z.object({ conditions: conditionsShape });

export function addDeletionRoutes(app: Hono<SandboxEnv>): void {
  for (const { verb, deletedScope, apply } of DELETIONS) {
    app.post(`/api/core/data/:entity/${verb}`, (c) => {
      const { session, body } = c.var;
      const table = writableTable(session, c.req.param('entity'));
      const { conditions } = parseOrRefuse(bodyShape, body);
      const rows = compileMatcher(session, table, { conditions, deletedScope })();
      apply(session.tenant, table, rows);
      const isUncounted = verb === 'remove' && session.tenant.speaks('remove-affects-none');
      return sendJson(c, { affected: isUncounted ? 0 : rows.length });
    });
  }
}
