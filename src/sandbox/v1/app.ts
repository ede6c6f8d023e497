import type { Hono } from 'hono';
import { bearerToken, createBaseApp } from '../http/base-app.js';
import type { TransportOptions } from '../http/base-app.js';
import type { SandboxEnv } from '../http/env.js';
import { Refusal } from '../refusal.js';
import { V1_ENTITIES, V1_ENUM_VALUES, V1_ENUMS, V1_PROPS } from './data.js';

function lookUp<T>(rows: Map<string, T>, kind: string, id: string): T {
  const found = rows.get(id);
  if (found === undefined) throw new Refusal(404, `${kind} "${id}" not found`);
  return found;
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
  return app;
}
