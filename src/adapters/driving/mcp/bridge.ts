import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  ErrorCode,
  isJSONRPCRequest,
  type JSONRPCMessage,
} from '@modelcontextprotocol/sdk/types.js';
import { once } from 'node:events';
import * as z from 'zod';
import { messageOf, SuppaError } from '../../../domain/errors.js';
import { clip } from '../../../domain/text/quote.js';

const agreed = z.object({ result: z.object({ protocolVersion: z.string() }) });
const cancellation = z.object({
  method: z.literal('notifications/cancelled'),
  params: z.object({ requestId: z.string().or(z.number()) }),
});

/** Passes a host's messages on stdio to a shared server, until stdin closes. */
export async function bridge(url: URL, token: () => Promise<string>): Promise<void> {
  const host = new StdioServerTransport();
  const underWay = new Map<string | number, StreamableHTTPClientTransport>();
  let protocolVersion: string | undefined;

  async function pass(message: JSONRPCMessage): Promise<void> {
    const headers = { Authorization: `Bearer ${await token()}` };
    // A redirect could take the token to an address that nobody declared trusted.
    const remote = new StreamableHTTPClientTransport(url, {
      requestInit: { headers },
      fetch: (to, init) => fetch(to, { ...init, redirect: 'error' }),
    });
    if (protocolVersion !== undefined) remote.setProtocolVersion(protocolVersion);
    remote.onmessage = (reply) => {
      protocolVersion = agreed.safeParse(reply).data?.result.protocolVersion ?? protocolVersion;
      if ('id' in reply && reply.id !== undefined) underWay.delete(reply.id);
      void host.send(reply);
    };
    if (isJSONRPCRequest(message)) underWay.set(message.id, remote);
    await remote.start();
    await remote.send(message);
  }

  function fail(message: JSONRPCMessage, error: unknown): void {
    if (!isJSONRPCRequest(message)) return;
    underWay.delete(message.id);
    const why =
      error instanceof SuppaError
        ? `${error.message} Run suppa login.`
        : `${url.host}: ${clip(messageOf(error), 300)}. If this was a write, read before you repeat it.`;
    void host.send({
      jsonrpc: '2.0',
      id: message.id,
      error: { code: ErrorCode.InternalError, message: why },
    });
  }

  host.onmessage = (message) => {
    const cancelled = cancellation.safeParse(message).data?.params.requestId;
    // The server keeps no session, so a call is cancelled by closing its connection.
    if (cancelled !== undefined) void underWay.get(cancelled)?.close();
    else pass(message).catch((error: unknown) => fail(message, error));
  };
  await host.start();
  await once(process.stdin, 'end');
}
