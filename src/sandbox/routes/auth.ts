import type { Hono } from 'hono';
import { parse as parseCookies } from 'hono/utils/cookie';
import * as z from 'zod';
import type { Credentials } from '../credentials.js';
import { bearerToken } from '../http/base-app.js';
import type { SandboxEnv } from '../http/env.js';
import { parseOrRefuse, Refusal } from '../refusal.js';
import type { Tenant } from '../store/tenant.js';

// Assumed: the body and the reply. Only the route is documented.
const loginShape = z.object({ email: z.string(), password: z.string() });

export function addAuthRoutes(
  app: Hono<SandboxEnv>,
  credentials: Credentials,
  currentTenant: () => Tenant,
): void {
  app.post('/api/auth/accounts/login', (c) => {
    const { email, password } = parseOrRefuse(loginShape, c.var.body);
    const userId = Number(/^user(\d+)@sandbox\.example$/.exec(email)?.[1]);
    if (password !== 'sandbox' || !currentTenant().table('Users').getLive(userId)) {
      throw new Refusal(401, 'Wrong email or password');
    }
    return c.json({ accessToken: credentials.tokenFor(userId) });
  });

  app.on('ALL', ['/api/core/*', '/api/automation/*'], async (c, next) => {
    const tenant = currentTenant();
    const { headers } = c.env.incoming;
    // Documented: the cookie is the platform's first choice, and it takes only a JWT.
    const cookie = parseCookies(headers.cookie ?? '', 'accessToken').accessToken;
    if (cookie === credentials.integratorKey) throw new Refusal(401, 'Unauthorized');
    const userId = credentials.identify(tenant, cookie ?? bearerToken(headers.authorization));
    c.set('session', { tenant, userId, language: String(headers['x-current-language'] ?? 'en') });
    await next();
  });
}
