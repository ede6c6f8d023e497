import type { Hono } from 'hono';
import { html } from 'hono/html';
import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { Credentials } from '../credentials.js';
import type { SandboxEnv } from '../http/env.js';
import { parseOrRefuse, Refusal } from '../refusal.js';
import { idShape } from '../scalars.js';
import type { Tenant } from '../store/tenant.js';

// Everything in this file is assumed.

const TOKEN_LIFE_MS = 15 * 60 * 1000;

const startShape = z.object({
  redirect_uri: z.url({ protocol: /^http$/, hostname: /^(127\.0\.0\.1|localhost)$/ }),
  state: z.string().min(1),
});
const chosenShape = startShape.extend({ user: idShape });
const refreshShape = z.object({ refreshToken: z.string() });

export function addSignInRoutes(
  app: Hono<SandboxEnv>,
  credentials: Credentials,
  currentTenant: () => Tenant,
): void {
  /** Each works once. */
  const refreshTokens = new Map<string, number>();
  function issue(userId: number): { accessToken: string; refreshToken: string } {
    const refreshToken = `sandbox_refresh_${randomUUID()}`;
    refreshTokens.set(refreshToken, userId);
    const expiry = new Date(currentTenant().now().getTime() + TOKEN_LIFE_MS);
    return { accessToken: credentials.tokenFor(userId, expiry, randomUUID()), refreshToken };
  }

  app.get('/api/auth/google', (c) => {
    const query = new URLSearchParams(parseOrRefuse(startShape, c.req.query()));
    return c.redirect(`/sandbox/accounts?${query.toString()}`);
  });

  // These two stand in for Google.
  app.get('/sandbox/accounts', (c) => {
    const { search } = new URL(c.req.url);
    return c.html(
      html`<!doctype html><meta charset="utf-8" /><title>Sandbox sign-in</title>
        <p><a href="/sandbox/chosen${search}&user=1">Continue as the sandbox's first user</a></p>`,
    );
  });
  app.get('/sandbox/chosen', (c) => {
    const { redirect_uri, state, user } = parseOrRefuse(chosenShape, c.req.query());
    return c.redirect(
      `${redirect_uri}?${new URLSearchParams({ state, ...issue(user) }).toString()}`,
    );
  });

  app.post('/api/auth/refresh', (c) => {
    const { refreshToken } = parseOrRefuse(refreshShape, c.var.body);
    const userId = refreshTokens.get(refreshToken);
    if (userId === undefined) throw new Refusal(401, 'The refresh token is unknown or used');
    refreshTokens.delete(refreshToken);
    return c.json(issue(userId));
  });
}
