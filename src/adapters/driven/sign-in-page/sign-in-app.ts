import { Hono, type Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import { randomBytes, timingSafeEqual } from 'node:crypto';
import * as z from 'zod';
import { toSuppaError } from '../../../domain/errors.js';
import type { Credential } from '../../../domain/ports/credential-store.js';
import type { SignInRequest } from '../../../domain/ports/sign-in-page.js';
import { clip } from '../../../domain/text/quote.js';
import { messagePage, signInPage } from './pages.js';

const MAX_FORM_BYTES = 64 * 1024;

const form = z.object({ state: z.string().catch(''), token: z.string().catch('') });

export interface SignInApp {
  app: Hono;
  /** The link that a person opens. */
  url: string;
}

/** The routes of one sign-in at `origin`. The first credential that is accepted spends its state. */
export function signInApp(
  origin: string,
  request: SignInRequest,
  onSignedIn: (owner: string) => void,
): SignInApp {
  const state = randomBytes(24).toString('base64url');
  const providerUrl = request.providerUrl(`${origin}/callback`, state);
  const view = { origin: request.tenant.origin, providerUrl, state };
  let isSpent = false;
  let owner: string | undefined;

  const isOpen = (given = ''): boolean => {
    const [theirs, ours] = [Buffer.from(given), Buffer.from(state)];
    return !isSpent && theirs.length === ours.length && timingSafeEqual(theirs, ours);
  };
  const closed = (c: Context): Response | Promise<Response> =>
    c.html(
      messagePage('This link does not work', 'It is wrong or used up. Start the sign-in again.'),
      403,
    );

  async function take(c: Context, credential: Credential): Promise<Response> {
    isSpent = true;
    try {
      owner = await request.accept(credential);
    } catch (error) {
      isSpent = false;
      const { message, next } = toSuppaError(error);
      return c.html(signInPage({ ...view, problem: `${message} ${next}` }), 400);
    }
    onSignedIn(owner);
    // Away from a URL that may hold the token.
    return c.redirect('/done', 303);
  }

  const app = new Hono();
  app.use(
    secureHeaders({
      contentSecurityPolicy: {
        defaultSrc: ["'none'"],
        styleSrc: ["'unsafe-inline'"],
        formAction: ["'self'"],
      },
    }),
    bodyLimit({ maxSize: MAX_FORM_BYTES }),
  );
  app.use(async (c, next) => {
    c.header('Cache-Control', 'no-store');
    // Any site can point a name of its own at loopback.
    return c.req.header('host') === new URL(origin).host ? next() : c.text('Forbidden', 403);
  });
  app.get('/', (c) => (isOpen(c.req.query('state')) ? c.html(signInPage(view)) : closed(c)));
  // Assumed: the tenant comes back with the state and the tokens in the query.
  app.get('/callback', (c) => {
    const query = c.req.query();
    if (!isOpen(query.state)) return closed(c);
    const accessToken = query.accessToken ?? query.access_token;
    if (accessToken)
      return take(c, { accessToken, refreshToken: query.refreshToken ?? query.refresh_token });
    const cause = query.error ? ` (${clip(query.error, 100)})` : '';
    return c.html(signInPage({ ...view, problem: `The tenant sent no token${cause}.` }), 400);
  });
  app.post('/token', async (c) => {
    const { state: given, token } = form.parse(await c.req.parseBody());
    return isOpen(given) ? take(c, { accessToken: token }) : closed(c);
  });
  app.get('/done', (c) =>
    owner === undefined
      ? closed(c)
      : c.html(
          messagePage(
            'You are signed in',
            `On ${request.tenant.alias}, as ${owner}. You can close this tab.`,
          ),
        ),
  );
  return { app, url: `${origin}/?state=${state}` };
}
