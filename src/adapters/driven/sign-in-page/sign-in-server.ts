import { getRequestListener } from '@hono/node-server';
import { SuppaError } from '../../../domain/base/errors.js';
import type { PendingSignIn, SignInRequest } from '../../../domain/ports/sign-in-page.js';
import { inWords, pageOrigin, portTaken, type Advice } from './advice.js';
import { googleButtonFor } from './google-button.js';
import { listenOnLocalhost, release } from './localhost.js';
import { signInApp } from './sign-in-app.js';

/** Time for the browser to fetch the last page. */
const LINGER_MS = 1000;

export interface ServerSettings {
  port: number;
  lifetimeSeconds: number;
  /** Left out, it is Suppa's own. */
  googleClientId?: string | undefined;
}

export interface SignInServer extends PendingSignIn {
  close: () => void;
  holds: (port: number) => boolean;
  /** What the browser last reported. */
  buttonTrouble: () => Advice | undefined;
}

function unfinished(cause: string, trouble: Advice | undefined): SuppaError {
  const message = [`The sign-in ${cause}.`, trouble?.detail].filter(Boolean).join(' ');
  return new SuppaError('not_signed_in', message, 'Call login again.');
}

export async function startSignInServer(
  request: SignInRequest,
  { port: wanted, lifetimeSeconds, googleClientId }: ServerSettings,
): Promise<SignInServer> {
  // On another port a token can still be pasted.
  const localhost = await listenOnLocalhost(wanted).catch(() => listenOnLocalhost(0));
  const { port, servers } = localhost;
  const obstacle = wanted !== 0 && port !== wanted ? portTaken(wanted) : undefined;
  const button = googleButtonFor(request.tenant.origin, googleClientId);

  let settle: (outcome: string | SuppaError) => void = () => undefined;
  const outcome = new Promise<string | SuppaError>((resolve) => (settle = resolve));
  const stop = (cause: string): void => {
    settle(unfinished(cause, buttonTrouble()));
    clearTimeout(deadline);
    release(localhost);
  };
  const deadline = setTimeout(
    stop,
    lifetimeSeconds * 1000,
    `was not finished in ${lifetimeSeconds} seconds`,
  ).unref();

  const site = { origin: pageOrigin(port), button, obstacle };
  const { app, url, buttonTrouble } = signInApp(site, request, (owner) => {
    settle(owner);
    setTimeout(stop, LINGER_MS, 'is over');
  });
  const handle = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  for (const server of servers)
    server.on('request', (incoming, outgoing) => void handle(incoming, outgoing));

  return {
    url,
    lifetimeSeconds,
    notes: obstacle ? [inWords(obstacle)] : [],
    buttonTrouble,
    holds: (one) => one === port && servers.some(({ listening }) => listening),
    close: () => stop('gave way to a newer one'),
    async finished(signal) {
      for (const server of servers) server.ref();
      if (signal?.aborted) stop('was cancelled');
      signal?.addEventListener('abort', () => stop('was cancelled'));
      const result = await outcome;
      if (typeof result !== 'string') throw result;
      return result;
    },
  };
}
