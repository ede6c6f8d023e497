import { getRequestListener } from '@hono/node-server';
import { SuppaError } from '../../../domain/base/errors.js';
import type { PendingSignIn, SignInRequest } from '../../../domain/ports/sign-in-page.js';
import { buttonMissing, inWords, pageOrigin, portTaken, type Advice } from './advice.js';
import { listenOnLocalhost, release } from './localhost.js';
import { googleButtonFor } from './parts/google-button.js';
import { signInApp } from './sign-in-app.js';
import { SignInLink } from './sign-in-link.js';

/** The port is kept this long after a sign-in, for the browser to get the last page. */
const LAST_PAGE_MS = 1000;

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
  const takenPort = wanted !== 0 && port !== wanted ? wanted : undefined;
  const button = googleButtonFor(request.tenant.origin, googleClientId);
  let trouble: Advice | undefined;
  let settle: (outcome: string | SuppaError) => void = () => undefined;
  const outcome = new Promise<string | SuppaError>((resolve) => (settle = resolve));
  const link = new SignInLink((owner) => {
    settle(owner);
    clearTimeout(deadline);
    setTimeout(() => release(localhost), LAST_PAGE_MS).unref();
  });
  const end = (cause: string): void => {
    if (!link.close()) return;
    settle(unfinished(cause, trouble));
    clearTimeout(deadline);
    release(localhost);
  };
  // A token that came in time is still checked.
  const expire = (): void =>
    void link.idle().then(() => end(`was not finished in ${lifetimeSeconds} seconds`));
  const deadline = setTimeout(expire, lifetimeSeconds * 1000).unref();

  const origin = pageOrigin(port);
  const onButton = (isLoaded: boolean): void =>
    void (trouble = isLoaded ? undefined : buttonMissing(button));
  const app = signInApp({ origin, button, takenPort, onButton }, request, link);
  const handle = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  for (const server of servers)
    server.on('request', (incoming, outgoing) => void handle(incoming, outgoing));

  return {
    url: `${origin}/?state=${link.state}`,
    lifetimeSeconds,
    notes: takenPort === undefined ? [] : [inWords(portTaken(takenPort))],
    buttonTrouble: () => trouble,
    holds: (one) => one === port && servers.some(({ listening }) => listening),
    close() {
      end('gave way to a newer one');
      release(localhost);
    },
    async finished(signal) {
      for (const server of servers) server.ref();
      const cancel = (): void => end('was cancelled');
      if (signal?.aborted) cancel();
      signal?.addEventListener('abort', cancel);
      const result = await outcome;
      if (typeof result !== 'string') throw result;
      return result;
    },
  };
}
