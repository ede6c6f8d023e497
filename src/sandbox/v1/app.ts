import type { Hono } from 'hono';
import { z } from 'zod';
import { bearerToken, createBaseApp } from '../http/base-app.js';
import type { TransportOptions } from '../http/base-app.js';
import type { SandboxEnv } from '../http/env.js';
import { Refusal } from '../refusal.js';
import { V1_ENTITIES, V1_ENUM_VALUES, V1_ENUMS, V1_PROPS } from './data.js';

import { V1_ROWS } from './rows.js';

/** A filter or a sort is refused rather than ignored. */
const searchBody = z.strictObject({
  limit: z.int().positive(),
  offset: z.int().nonnegative(),
  fields: z.record(z.string(), z.object({})).optional(),
});

function lookUp<T>(rows: Map<string, T>, kind: string, id: string): T {
  const found = rows.get(id);
  if (found === undefined) throw new Refusal(404, `${kind} "${id}" not found`);
  return found;
}

function search(entityId: string, given: unknown): Record<string, unknown>[] {
  const props = lookUp(V1_PROPS, 'Entity', entityId).map(({ name }) => String(name));
  const body = searchBody.safeParse(given).data;
  if (!body) throw new Refusal(400, 'The body must be {limit, offset, fields?}');
  const names = body.fields ? Object.keys(body.fields) : props;
  const stranger = names.find((name) => !props.includes(name));
  if (stranger !== undefined) throw new Refusal(400, `Prop "${stranger}" not found`);

  const rows = V1_ROWS.get(String(V1_ENTITIES.find(({ id }) => id === entityId)?.name)) ?? [];
  return rows
    .slice(body.offset, body.offset + body.limit)
    .map((row) => Object.fromEntries(names.map((name) => [name, row[name] ?? null])));
}

/** A read-only Suppa 1.0 tenant: the source of a migration. */
export function createV1App(token: string, options: TransportOptions): Hono<SandboxEnv> {
  const app = createBaseApp(options);
  app.use(async (c, next) => {
    // Assumed: a person's token is judged first. One secret stands for both here.
    const given = c.req.header('x-access-token') ?? bearerToken(c.req.header('authorization'));
    if (given !== token) throw new Refusal(401, 'Unauthorized');
    await next();
  });
  app.get('/api/all_entities', (c) => c.json(V1_ENTITIES));
  app.get('/api/entity_props/:id', (c) => c.json(lookUp(V1_PROPS, 'Entity', c.req.param('id'))));
  app.get('/api/custom_enums', (c) => c.json(V1_ENUMS));
  app.get('/api/custom_enums/values/:id', (c) =>
    c.json(lookUp(V1_ENUM_VALUES, 'Enum', c.req.param('id'))),
  );
  app.post('/api/instances/search/:id', (c) => c.json(search(c.req.param('id'), c.var.body)));
  return app;
}
