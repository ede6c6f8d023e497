import { once } from 'node:events';
import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { invalidArgument, messageOf } from '../../../domain/base/errors.js';
import { cancelJobs } from '../../../domain/core/jobs/running-jobs.js';
import { httpApp, type HttpAccess, type HttpLimits } from './http-app.js';
import { allCallsEnded } from './running-calls.js';

/** How long calls that are under way get to finish. */
const GRACE_MS = 25_000;
/** The last of that time, in which a job stops and records how far it got. */
const STOPPING_MS = 5000;
const IDLE_CHECK_MS = 50;

export interface HttpServer {
  url: string;
  /** Takes no new request, and waits for those under way. */
  close(): Promise<void>;
}

export async function serveHttp(
  access: HttpAccess,
  limits: HttpLimits,
  { host, port }: { host: string; port: number },
): Promise<HttpServer> {
  const handle = getRequestListener(httpApp(access, limits).fetch, {
    overrideGlobalObjects: false,
  });
  // Longer than a proxy keeps a socket, so that none is closed just as it is being reused.
  const server = createServer(
    { keepAliveTimeout: 75_000, requestTimeout: 60_000 },
    (request, response) => void handle(request, response),
  );
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    throw invalidArgument(
      `Cannot listen on ${host} port ${port}: ${messageOf(error)}`,
      'Give another --port or --host.',
    );
  });
  const address = server.address();
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${typeof address === 'object' && address ? address.port : port}/mcp`,
    async close() {
      const sweep = setInterval(() => server.closeIdleConnections(), IDLE_CHECK_MS);
      const isLate = AbortSignal.timeout(GRACE_MS);
      isLate.addEventListener('abort', () => server.closeAllConnections());
      const stopJobs = setTimeout(cancelJobs, GRACE_MS - STOPPING_MS);
      await once(server.close(), 'close');
      if (!isLate.aborted) await Promise.race([allCallsEnded(), once(isLate, 'abort')]);
      clearInterval(sweep);
      clearTimeout(stopJobs);
    },
  };
}
