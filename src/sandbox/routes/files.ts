import type { Hono } from 'hono';
import * as z from 'zod';
import { writableTable } from '../access.js';
import type { SandboxEnv } from '../http/env.js';
import { parseJson, SentFile } from '../http/read-body.js';
import { compileEcho } from '../query/projection.js';
import { badRequest, parseOrRefuse, Refusal } from '../refusal.js';
import { idShape } from '../scalars.js';
import { isFile, isToMany } from '../schema/model.js';
import type { Row } from '../store/table.js';
import { idsIn } from '../store/table.js';
import type { Session } from '../store/tenant.js';
import type { Upload } from '../write/store-file.js';
import { storeFiles } from '../write/store-file.js';

const partsShape = z.object({
  meta: z.tuple([z.union([z.string(), z.instanceof(SentFile)])]),
  files: z.array(z.instanceof(SentFile)).min(1),
});
const metaShape = z.object({ entityId: idShape, recordId: idShape, entityFieldName: z.string() });

function attach(session: Session, meta: z.infer<typeof metaShape>, uploads: Upload[]): Row[] {
  const { tenant } = session;
  const entity = tenant.entities.find(({ id }) => id === meta.entityId);
  if (!entity) throw new Refusal(404, `Entity ${meta.entityId} not found`);
  const table = writableTable(session, entity.name);
  const field = table.field(meta.entityFieldName);
  if (!isFile(field)) throw badRequest(`Field "${field.name}" does not hold files`);
  if (!isToMany(field) && uploads.length > 1)
    throw badRequest(`Field "${field.name}" holds one file`);
  const record = table.getLive(meta.recordId);
  if (!record) throw new Refusal(404, `Record ${meta.recordId} of ${entity.name} not found`);

  const files = storeFiles(session, uploads);
  const ids = files.map(({ id }) => id);
  const value = isToMany(field) ? [...idsIn(record[field.name]), ...ids] : ids[0];
  table.patch([record], { [field.name]: value, updatedAt: tenant.timestamp() });
  return files;
}

export function addFileRoutes(app: Hono<SandboxEnv>): void {
  app.post('/api/core/files/upload', (c) => {
    const { session, body } = c.var;
    const parts = parseOrRefuse(partsShape, body);
    const [metaPart] = parts.meta;
    const metaText = typeof metaPart === 'string' ? metaPart : metaPart.content.toString();
    const meta = parseOrRefuse(metaShape, parseJson(metaText));
    const files = attach(session, meta, parts.files);
    // Assumed: the reply is the new Files rows.
    return c.json(files.map(compileEcho(session, session.tenant.table('Files'))));
  });
}
