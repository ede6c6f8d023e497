import type { Hono } from 'hono';
import * as z from 'zod';
import { writableTable } from '../access.js';
import { deleteValuesOf } from '../custom-fields/envelope.js';
import type { SandboxEnv } from '../http/env.js';
import { compileMatcher } from '../query/match.js';
import type { DeletedScope } from '../query/request.js';
import { conditionsShape } from '../query/request.js';
import { parseOrRefuse } from '../refusal.js';
import type { Row, Table } from '../store/table.js';

interface Deletion {
  verb: string;
  deletedScope: DeletedScope;
  apply: (table: Table, rows: Row[], now: string) => void;
}

// Assumed: that restore and delete take the body of remove, and that all three answer {affected}.
const DELETIONS: Deletion[] = [
  {
    verb: 'remove',
    deletedScope: 'active',
    apply: (table, rows, now) => table.patch(rows, { deletedAt: now, updatedAt: now }),
  },
  {
    verb: 'restore',
    deletedScope: 'deleted',
    apply: (table, rows, now) => table.patch(rows, { deletedAt: null, updatedAt: now }),
  },
  { verb: 'delete', deletedScope: 'all', apply: (table, rows) => table.erase(rows) },
];

const bodyShape = z.object({ conditions: conditionsShape });

export function addDeletionRoutes(app: Hono<SandboxEnv>): void {
  for (const { verb, deletedScope, apply } of DELETIONS) {
    app.post(`/api/core/data/:entity/${verb}`, (c) => {
      const { session, body } = c.var;
      const table = writableTable(session, c.req.param('entity'));
      const { conditions } = parseOrRefuse(bodyShape, body);
      const rows = compileMatcher(session, table, { conditions, deletedScope })();
      apply(table, rows, session.tenant.timestamp());
      if (verb === 'remove') deleteValuesOf(session.tenant, table, rows);
      return c.json({ affected: rows.length });
    });
  }
}
