import { Hono, type Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import * as z from 'zod';
import { readPaste } from '../../../domain/core/session/pasted-tokens.js';
import type { SignInRequest } from '../../../domain/ports/sign-in-page.js';
import { FORM_SCRIPT, MESSAGE_SCRIPT, RESUME_SCRIPT } from './link-scripts.js';
import { noticePage, signInPage, tooLongPage, type FirstWay } from './pages.js';
import type { GoogleButton } from './parts/google-button.js';
import { detectLanguage } from './parts/language.js';
import { pageHeaders } from './parts/page-headers.js';
import { problemOf, type Problem, type Way } from './parts/problem.js';
import type { SignInLink } from './sign-in-link.js';

const MAX_FORM_BYTES = 64 * 1024;

const text = z.string().catch('');
const form = z.object({ state: text, token: text, loaded: text });

type Fields = z.output<typeof form>;
type Reply = Response | Promise<Response>;

/** Where the page is served. */
export interface Site {
  origin: string;
  button: GoogleButton;
  /** The port at which Google would show its button, if the page could not have it. */
  takenPort: number | undefined;
  /** Hears from the browser whether the button loaded. */
  onButton: (isLoaded: boolean) => void;
}

function guardedApp(origin: string, way: FirstWay): Hono {
  const scripts = [FORM_SCRIPT, MESSAGE_SCRIPT, RESUME_SCRIPT];
  const app = new Hono();
  app.use(
    pageHeaders('button' in way ? way.button : undefined, scripts),
    async (c, next) => {
      c.header('Cache-Control', 'no-store');
      // Any site can point a name of its own at loopback.
      return c.req.header('host') === new URL(origin).host ? next() : c.text('Forbidden', 403);
    },
    detectLanguage(),
    bodyLimit({ maxSize: MAX_FORM_BYTES, onError: (c) => c.html(tooLongPage(c), 413) }),
  );
  return app;
}

/** The routes of one sign-in. */
export function signInApp(site: Site, request: SignInRequest, link: SignInLink): Hono {
  const { tenant, accept, acceptGoogleToken } = request;
  const { origin, button, takenPort } = site;
  const way = takenPort === undefined ? { button, pageOrigin: origin } : { takenPort };
  const view = { tenantOrigin: tenant.origin, way, state: link.state };

  /** The page for the link as it stands now. */
  function show(c: Context, state: string, problem?: Problem): Reply {
    const { standing } = link;
    const notice = (name: 'stale' | 'ended', status: 403 | 410): Reply =>
      c.html(
        noticePage(c, (words) => words[name]),
        status,
      );
    if (state === '' && (standing.is === 'open' || c.req.method === 'POST'))
      return c.html(
        noticePage(c, (words) => words.noLink, RESUME_SCRIPT),
        403,
      );
    if (state !== '' && !link.matches(state)) return notice('stale', 403);
    if (standing.is === 'used')
      return c.html(
        noticePage(c, (words) =>
          words[request.isOutranked ? 'outranked' : 'signedIn'](tenant.alias, standing.owner),
        ),
      );
    if (standing.is === 'ended') return notice('ended', 410);
    return c.html(signInPage(c, view, problem), problem ? 400 : 200);
  }

  const attempt = (
    by: Way,
    token: string,
    work: () => Promise<string>,
  ): Promise<Problem | undefined> =>
    link.attempt(token, work).then(
      () => undefined,
      (error: unknown) => problemOf(error, by),
    );

  async function tryPaste(pasted: string): Promise<Problem | undefined> {
    const paste = readPaste(pasted);
    if (paste.fault) return { way: 'paste', cause: paste.fault };
    return attempt('paste', pasted, () => accept(paste));
  }

  const fieldsOf = async (c: Context): Promise<Fields> =>
    form.parse(await c.req.parseBody().catch(() => ({})));

  /** It answers with the last page itself: a command may have exited before a redirect came back. */
  const takeToken =
    (tryToken: (token: string) => Promise<Problem | undefined>) =>
    async (c: Context): Promise<Response> => {
      const { state, token } = await fieldsOf(c);
      if (!link.matches(state)) return show(c, state);
      const problem = await tryToken(token);
      const { standing } = link;
      if (standing.is !== 'used' || link.wasUsedWith(token)) return show(c, state, problem);
      return c.html(
        noticePage(c, (words) =>
          words[request.isOutranked ? 'outranked' : 'used'](tenant.alias, standing.owner),
        ),
        403,
      );
    };

  const app = guardedApp(origin, way);
  app.get('/alive', (c) => c.body(null, 204));
  app.post('/token', takeToken(tryPaste));
  app.post(
    '/google',
    takeToken((token) => attempt('google', token, () => acceptGoogleToken(token, button.clientId))),
  );
  app.post('/button', async (c) => {
    const { state, loaded } = await fieldsOf(c);
    if (!link.matches(state)) return show(c, state);
    site.onButton(loaded === 'true');
    return c.body(null, 204);
  });
  app.all('*', async (c) => {
    // A reload during a check should tell how the check ended.
    await link.idle();
    return show(c, c.req.query('state') ?? '');
  });
  return app;
}
