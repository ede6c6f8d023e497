import type { Context, Hono } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { Credentials } from '../credentials.js';
import type { SandboxEnv } from '../http/env.js';
import { badRequest, parseOrRefuse, Refusal } from '../refusal.js';
import type { Tenant } from '../store/tenant.js';

// The requests and the replies are documented. The lifetimes and the refusals are assumed.

const ACCESS_LIFE_MS = 15 * 60 * 1000;
const REFRESH_LIFE_MS = 30 * 24 * 60 * 60 * 1000;

const exchangeShape = z.object({ token: z.string(), clientId: z.string(), clientUrl: z.string() });

interface Issued {
  token: string;
  expiredAt: Date;
}

export function addSignInRoutes(
  app: Hono<SandboxEnv>,
  credentials: Credentials,
  currentTenant: () => Tenant,
): void {
  const refreshTokens = new Map<string, { userId: number; expiredAt: Date }>();
  const after = (ms: number): Date => new Date(currentTenant().now().getTime() + ms);

  function newAccess(userId: number): Issued {
    if (!currentTenant().table('Users').getLive(userId)) throw new Refusal(401, 'No such account');
    const expiredAt = after(ACCESS_LIFE_MS);
    return { token: credentials.tokenFor(userId, expiredAt, randomUUID()), expiredAt };
  }

  function newRefresh(userId: number): Issued {
    const [token, expiredAt] = [`sandbox_refresh_${randomUUID()}`, after(REFRESH_LIFE_MS)];
    refreshTokens.set(token, { userId, expiredAt });
    return { token, expiredAt };
  }

  function hand(c: Context<SandboxEnv>, access: Issued, refresh?: Issued): Response {
    if (!currentTenant().speaks('tokens-in-cookies')) return c.json({ access, refresh });
    setCookie(c, 'accessToken', access.token, { httpOnly: true });
    if (refresh) setCookie(c, 'refreshToken', refresh.token, { httpOnly: true });
    return c.json({});
  }

  app.post('/api/auth/accounts/oauth2', (c) => {
    const { token, clientId, clientUrl } = parseOrRefuse(exchangeShape, c.var.body);
    const userId = credentials.identifyByIdToken(token, clientId);
    if (clientUrl !== c.req.header('host'))
      throw badRequest("clientUrl: is not this tenant's host");
    return hand(c, newAccess(userId), newRefresh(userId));
  });

  app.post('/api/auth/accounts/refresh-token', (c) => {
    const token = getCookie(c, 'refreshToken') ?? '';
    const held = refreshTokens.get(token);
    if (!held || held.expiredAt <= currentTenant().now()) {
      throw new Refusal(401, 'The refresh token is unknown, used or expired');
    }
    const access = newAccess(held.userId);
    if (currentTenant().speaks('refresh-token-stays')) return hand(c, access);
    refreshTokens.delete(token);
    return hand(c, access, newRefresh(held.userId));
  });
}
