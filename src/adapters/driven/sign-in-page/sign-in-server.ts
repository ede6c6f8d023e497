import { getRequestListener } from '@hono/node-server';
import { SuppaError } from '../../../domain/base/errors.js';
import type { PendingSignIn, SignInRequest } from '../../../domain/ports/sign-in-page.js';
import { buttonMissing, inWords, pageOrigin, portTaken, type Advice } from './advice.js';
import { listenOnLocalhost, release, type Localhost } from './localhost.js';
import { googleButtonFor } from './parts/google-button.js';
import { offerPort, takeOffered } from './port-handover.js';
import { signInApp } from './sign-in-app.js';
import { SignInLink } from './sign-in-link.js';

/** For a command, which exits next: time for the browser to get the last page. */
const LAST_PAGE_MS = 1000;

/** How long a process that runs on still says what became of a link. */
const AFTER_USE_MS = 5 * 60_000;
const AFTER_END_MS = 60 * 60_000;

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

/** On another port a token can still be pasted. */
const listen = (wanted: number): Promise<Localhost> =>
  listenOnLocalhost(wanted).catch(async () =>
    (await takeOffered(wanted))
      ? listenOnLocalhost(wanted).catch(() => listenOnLocalhost(0))
      : listenOnLocalhost(0),
  );

/** Keeps answering for a while, unless another sign-in wants the port. Returns a way to stop. */
function linger(localhost: Localhost, ms: number): () => void {
  const withdraw = offerPort(localhost.port, () => release(localhost));
  const stop = (): void => {
    clearTimeout(timer);
    withdraw();
    release(localhost);
  };
  const timer = setTimeout(stop, ms).unref();
  return stop;
}

export async function startSignInServer(
  request: SignInRequest,
  { port: wanted, lifetimeSeconds, googleClientId }: ServerSettings,
): Promise<SignInServer> {
  const localhost = await listen(wanted);
  const { port, servers } = localhost;
  const takenPort = wanted !== 0 && port !== wanted ? wanted : undefined;
  const button = googleButtonFor(request.tenant.origin, googleClientId);
  let trouble: Advice | undefined;
  let isAwaited = false;
  let isOver = false;
  let stop = (): void => release(localhost);

  let settle: (outcome: string | SuppaError) => void = () => undefined;
  const outcome = new Promise<string | SuppaError>((resolve) => (settle = resolve));
  const finish = (result: string | SuppaError, lingerMs: number): void => {
    if (isOver) return;
    isOver = true;
    settle(result);
    clearTimeout(deadline);
    if (!isAwaited) stop = linger(localhost, lingerMs);
    else if (typeof result === 'string') setTimeout(stop, LAST_PAGE_MS);
    else stop();
  };
  const link = new SignInLink((owner) => finish(owner, AFTER_USE_MS));
  const end = (as: 'expired' | 'ended', cause: string): void => {
    if (link.close(as)) finish(unfinished(cause, trouble), AFTER_END_MS);
  };
  // A token that came in time is still checked.
  const expire = (): void =>
    void link.idle().then(() => end('expired', `was not finished in ${lifetimeSeconds} seconds`));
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
      end('ended', 'gave way to a newer one');
      // The newer one answers for this link there.
      if (port === wanted) stop();
    },
    async finished(signal) {
      isAwaited = true;
      if (!isOver) for (const server of servers) server.ref();
      const cancel = (): void => end('ended', 'was cancelled');
      if (signal?.aborted) cancel();
      signal?.addEventListener('abort', cancel);
      const result = await outcome;
      if (typeof result !== 'string') throw result;
      return result;
    },
  };
}
