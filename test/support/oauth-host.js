import { auth } from '@modelcontextprotocol/sdk/client/auth.js';

/** What a host keeps of its sign-in. The official clients of both eras take it. */
export function newHost(redirectUrl = 'http://127.0.0.1:9/callback', more = {}) {
  const kept = {};
  return {
    kept,
    redirectUrl,
    clientMetadata: {
      client_name: 'Test host',
      redirect_uris: [redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    state: () => 'the-state',
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
    redirectToAuthorization: (url) => void (kept.link = url),
    invalidateCredentials: (what) => void (what === 'verifier' || delete kept.tokens),
    ...more,
  };
}

/** A person's browser, as far as forms and cookies go. It stops where the server sends it away. */
export function formBrowser(origin) {
  const cookies = new Map();
  return async function visit(url, form = undefined) {
    const reply = await fetch(url, {
      redirect: 'manual',
      headers: { accept: 'text/html', cookie: [...cookies.values()].join('; ') },
      ...(form && { method: 'POST', body: new URLSearchParams(form) }),
    });
    for (const line of reply.headers.getSetCookie())
      cookies.set(line.split('=')[0], line.split(';')[0]);
    const page = await reply.text();
    const next = reply.headers.get('location') && new URL(reply.headers.get('location'), url);
    if (next?.origin === origin) return visit(next);
    return { url: next || new URL(url), status: reply.status, page };
  };
}

/** Signs in with a pasted token, and allows the host. Gives the address that the host is sent to. */
export async function consent(link, token, access = 'write') {
  const visit = formBrowser(new URL(link).origin);
  const { url } = await visit(link);
  // A request that is sent straight back has an address of the host's, where no test may post.
  if (url.origin !== new URL(link).origin) return url;
  await visit(url, { step: 'paste', token });
  return (await visit(url, { step: 'allow', access })).url;
}

/** Takes a host through the whole flow, without a real browser. */
export async function signInHost(serverUrl, token, { access = 'write', host = newHost() } = {}) {
  await auth(host, { serverUrl });
  const back = await consent(host.kept.link, token, access);
  await auth(host, { serverUrl, authorizationCode: back.searchParams.get('code') });
  return host;
}
