import type { ClientRequest } from 'node:http';
import type { Socket } from 'node:net';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { messageOf } from '../../../domain/base/errors.js';
import { ProxyFailure } from './network-errors.js';

type ConnectOptions = Parameters<HttpsProxyAgent<string>['connect']>[1];

/** Tunnels with CONNECT, so that the proxy sees the host and nothing of a request. */
export class ProxyTunnel extends HttpsProxyAgent<string> {
  /** Without its signal, a request would wait for ever on a proxy that says nothing. */
  readonly signals = new WeakMap<ClientRequest, AbortSignal>();

  override async connect(request: ClientRequest, options: ConnectOptions): Promise<Socket> {
    let status = 0;
    request.once('proxyConnect', ({ statusCode }: { statusCode: number }) => (status = statusCode));
    const once = new HttpsProxyAgent(this.proxy, { signal: this.signals.get(request) });
    const socket = await once.connect(request, options).catch((error: unknown) => {
      throw new ProxyFailure(`the proxy ${this.proxy.host} failed (${messageOf(error)}).`, true);
    });
    if (status === 200) return socket;
    // The library would pass the proxy's refusal on as if it were the tenant's reply.
    socket.destroy();
    throw new ProxyFailure(`the proxy ${this.proxy.host} answered ${status}.`, status >= 500);
  }
}
