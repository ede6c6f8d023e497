import { randomBytes, timingSafeEqual } from 'node:crypto';
import { Hono, type Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import * as z from 'zod';
import { toSuppaError } from '../../../domain/base/errors.js';
import { clip } from '../../../domain/base/text/quote.js';
import type { SignInRequest } from '../../../domain/ports/sign-in-page.js';
import { buttonMissing, type Advice } from './advice.js';
import type { GoogleButton } from './google-button.js';
import { pageHeaders } from './page-headers.js';
import { PAGE_SCRIPT } from './page-script.js';
import { messagePage, signInPage, type FirstWay } from './pages.js';

const MAX_FORM_BYTES = 64 * 1024;

const text = z.string().catch('');
const form = z.object({ state: text, token: text, loaded: text });

type Reply = Response | Promise<Response>;

/** Where the page is served. */
export interface Site {
  origin: string;
  button: GoogleButton;
  /** Why Google would refuse its button here. */
  obstacle: Advice | undefined;
}

export interface SignInApp {
  app: Hono;
  /** The link that a person opens. */
  url: string;
  buttonTrouble: () => Advice | undefined;
}

function firstWayAt(
  { origin, button, obstacle }: Site,
  request: SignInRequest,
  state: string,
): FirstWay {
  if (!request.acceptGoogleToken) return { link: request.providerUrl(`${origin}/callback`, state) };
  return obstacle ? { obstacle } : { button, pageOrigin: origin };
}

function guardedApp(origin: string, way: FirstWay): Hono {
  const app = new Hono();
  app.use(
    pageHeaders('button' in way ? way.button : undefined),
    bodyLimit({ maxSize: MAX_FORM_BYTES }),
  );
  app.use(async (c, next) => {
    c.header('Cache-Control', 'no-store');
    // Any site can point a name of its own at loopback.
    return c.req.header('host') === new URL(origin).host ? next() : c.text('Forbidden', 403);
  });
  return app;
}

function closed(c: Context): Reply {
  const advice =
    'It is wrong, used up or cut short by a reload. Open the whole link again, or start a new sign-in.';
  return c.html(messagePage('This link does not work', advice), 403);
}

/** The routes of one sign-in. The first credential that is accepted spends its state. */
export function signInApp(
  site: Site,
  request: SignInRequest,
  onSignedIn: (owner: string) => void,
): SignInApp {
  const { tenant, acceptGoogleToken } = request;
  const state = randomBytes(24).toString('base64url');
  const way = firstWayAt(site, request, state);
  const view = { origin: tenant.origin, way, state };
  let isSpent = false;
  let owner: string | undefined;
  let trouble: Advice | undefined;

  const isOpen = (given = ''): boolean => {
    const [theirs, ours] = [Buffer.from(given), Buffer.from(state)];
    return !isSpent && theirs.length === ours.length && timingSafeEqual(theirs, ours);
  };
  const onForm =
    (handle: (c: Context, fields: z.output<typeof form>) => Reply) =>
    async (c: Context): Promise<Response> => {
      const fields = form.parse(await c.req.parseBody());
      return isOpen(fields.state) ? handle(c, fields) : closed(c);
    };

  async function take(c: Context, accept: () => Promise<string>): Promise<Response> {
    isSpent = true;
    try {
      owner = await accept();
    } catch (error) {
      isSpent = false;
      const { message, next } = toSuppaError(error);
      return c.html(signInPage({ ...view, problem: `${message} ${next}` }), 400);
    }
    onSignedIn(owner);
    // Away from a URL that may hold the token, and from a form that a reload would send again.
    return c.redirect('/done', 303);
  }

  /** For a program's own connector, whose `signInUrl` comes back with the tokens in the query. */
  function comeBack(c: Context): Reply {
    const query = c.req.query();
    if (!isOpen(query.state)) return closed(c);
    const accessToken = query.accessToken ?? query.access_token;
    const refreshToken = query.refreshToken ?? query.refresh_token;
    if (accessToken) return take(c, () => request.accept({ accessToken, refreshToken }));
    const cause = query.error ? ` (${clip(query.error, 100)})` : '';
    return c.html(signInPage({ ...view, problem: `The tenant sent no token${cause}.` }), 400);
  }

  const app = guardedApp(site.origin, way);
  app.get('/', (c) => (isOpen(c.req.query('state')) ? c.html(signInPage(view)) : closed(c)));
  app.post(
    '/token',
    onForm((c, { token }) => take(c, () => request.accept({ accessToken: token }))),
  );
  if (acceptGoogleToken) {
    app.get('/page.js', (c) => c.body(PAGE_SCRIPT, 200, { 'Content-Type': 'text/javascript' }));
    app.post(
      '/google',
      onForm((c, { token }) => take(c, () => acceptGoogleToken(token, site.button.clientId))),
    );
    app.post(
      '/button',
      onForm((c, { loaded }) => {
        trouble = loaded === 'true' ? undefined : buttonMissing(site.button);
        return c.body(null, 204);
      }),
    );
  } else {
    app.get('/callback', comeBack);
  }
  app.get('/done', (c) =>
    owner === undefined
      ? closed(c)
      : c.html(
          messagePage(
            'You are signed in',
            `On ${tenant.alias}, as ${owner}. You can close this tab.`,
          ),
        ),
  );
  return { app, url: `${site.origin}/?state=${state}`, buttonTrouble: () => trouble };
}
