import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import * as z from 'zod';

export interface Localhost {
  port: number;
  servers: Server[];
}

const inUse = z.object({ code: z.literal('EADDRINUSE') });

async function listenAt(address: string, port: number): Promise<Server> {
  const server = createServer().unref();
  // A browser keeps idle connections open, which must not keep the process alive.
  server.on('connection', (socket) => socket.unref());
  await once(server.listen(port, address), 'listening');
  return server;
}

export function release({ servers }: Localhost): void {
  for (const server of servers) server.close().closeAllConnections();
}

/** On both of localhost's addresses, or a browser could take the link to another program. */
export async function listenOnLocalhost(wanted: number): Promise<Localhost> {
  const first = await listenAt('127.0.0.1', wanted);
  const { port } = z.object({ port: z.int() }).parse(first.address());
  try {
    return { port, servers: [first, await listenAt('::1', port)] };
  } catch (error) {
    // Any other failure means that this machine has no IPv6.
    if (!inUse.safeParse(error).success) return { port, servers: [first] };
    first.close();
    if (wanted === 0) return listenOnLocalhost(0);
    throw error;
  }
}

export const isFree = (port: number): Promise<boolean> =>
  listenOnLocalhost(port)
    .then(release)
    .then(
      () => true,
      () => false,
    );
