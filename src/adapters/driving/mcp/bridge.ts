import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { FetchLike } from '@modelcontextprotocol/sdk/shared/transport.js';

import {
  ErrorCode,
  isJSONRPCRequest,
  type JSONRPCMessage,
  type JSONRPCRequest,
} from '@modelcontextprotocol/sdk/types.js';
import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import * as z from 'zod';
import { whyNotPassed } from './bridge-failure.js';
import { LARGEST_MESSAGE } from './message-limit.js';
import { mirroredHeaders } from './mirrored-headers.js';
import { stdinLines } from './stdio-lines.js';

const agreed = z.object({ result: z.object({ protocolVersion: z.string() }) });
const cancellation = z.object({
  method: z.literal('notifications/cancelled'),
  params: z.object({ requestId: z.string().or(z.number()) }),
});

export interface TeamServer {
  url: URL;
  token: () => Promise<string>;
  /** Follows no redirect, and fails with a SuppaError only if nothing was sent. */
  send: FetchLike;
}

interface Delivery {
  token: string;
  protocolVersion: string | undefined;
  signal: AbortSignal | undefined;
  onReply: (reply: JSONRPCMessage) => void;
}

/** Settles once the reply has ended, which the SDK does not report for a stream. */
async function post(
  { url, send }: TeamServer,
  message: JSONRPCMessage,
  delivery: Delivery,
): Promise<void> {
  const { token, protocolVersion, signal, onReply } = delivery;
  let ended: Promise<unknown> | undefined;
  const remote = new StreamableHTTPClientTransport(url, {
    requestInit: { headers: { Authorization: `Bearer ${token}`, ...mirroredHeaders(message) } },
    async fetch(to, init) {
      const response = await send(to, { ...init, signal });
      // The SDK would follow it, and could take the token to an address that nobody declared trusted.
      if (response.status >= 300 && response.status < 400)
        throw new Error('it answered with a redirect, which is never followed');
      ended ??= response
        .clone()
        .arrayBuffer()
        .catch(() => undefined);
      return response;
    },
  });
  if (protocolVersion !== undefined) remote.setProtocolVersion(protocolVersion);
  remote.onmessage = onReply;
  await remote.start();
  await remote.send(message);
  await ended;
  // The SDK has yet to parse the last event in its own copy.
  await setImmediate();
}

/** Passes a host's messages on stdio to a shared server, until stdin closes. */
export async function bridge(server: TeamServer): Promise<void> {
  const host = new StdioServerTransport(stdinLines(), process.stdout, {
    maxBufferSize: LARGEST_MESSAGE,
  });
  const underWay = new Map<string | number, AbortController>();
  let protocolVersion: string | undefined;

  function onReply(reply: JSONRPCMessage): void {
    protocolVersion = agreed.safeParse(reply).data?.result.protocolVersion ?? protocolVersion;
    if (!('method' in reply) && reply.id !== undefined) underWay.delete(reply.id);
    void host.send(reply);
  }

  const pass = async (message: JSONRPCMessage, signal?: AbortSignal): Promise<void> =>
    post(server, message, { token: await server.token(), protocolVersion, signal, onReply });

  /** A request that is not cancelled always gets an answer, so that the host never waits in vain. */
  async function ask(request: JSONRPCRequest): Promise<void> {
    const { id } = request;
    const cancel = new AbortController();
    underWay.set(id, cancel);
    const failure = await pass(request, cancel.signal).then(
      () => new Error('the connection ended before the answer'),
      (error: unknown) => error,
    );
    if (!underWay.delete(id) || cancel.signal.aborted) return;
    const error = { code: ErrorCode.InternalError, message: whyNotPassed(server.url, failure) };
    await host.send({ jsonrpc: '2.0', id, error });
  }

  host.onmessage = (message) => {
    const cancelled = cancellation.safeParse(message).data?.params.requestId;
    // The server keeps no session, so a call is cancelled by closing its connection.
    if (cancelled !== undefined) underWay.get(cancelled)?.abort();
    else if (isJSONRPCRequest(message)) void ask(message);
    else pass(message).catch(() => undefined);
  };
  await host.start();
  await once(process.stdin, 'end');
}
