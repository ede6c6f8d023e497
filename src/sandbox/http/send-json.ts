import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { Context } from 'hono';
import type { SandboxEnv } from './env.js';

/** Hono's `c.json` builds a web stream for each reply, which costs more than most queries do. */
export function sendJson(c: Context<SandboxEnv>, value: unknown): Response {
  const body = JSON.stringify(value);
  c.env.outgoing
    .writeHead(200, {
      'Content-Type': 'application/json',
      'Content-Length': Buffer.byteLength(body),
    })
    .end(body);
  return RESPONSE_ALREADY_SENT;
}
