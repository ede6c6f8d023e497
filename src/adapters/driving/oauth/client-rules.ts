import { errors, type Configuration } from 'oidc-provider';
import * as z from 'zod';
import { isLoopback } from '../../../domain/core/session/origins.js';

const isSafeRedirect = (uri: string): boolean => {
  const url = URL.canParse(uri) ? new URL(uri) : undefined;
  return url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url));
};

/** MCP allows a code to go only to an https address, or to the person's own computer. */
export const REDIRECT_RULE: Configuration['extraClientMetadata'] = {
  // The library calls the validator for these only, and they may not be standard ones.
  properties: ['redirect_rule'],
  validator(_ctx, _key, _value, metadata) {
    const uris = z.array(z.string()).catch([]).parse(metadata.redirect_uris);
    if (!uris.every(isSafeRedirect))
      throw new errors.InvalidClientMetadata('redirect_uris must use https, or http on loopback');
  },
};

/**
 * Fetches what a client names, such as its metadata document. The library passes a dispatcher that
 * drops a connection to a private address, whatever the name resolved to before.
 */
export const guardedFetch =
  (allowsLoopback: boolean): Configuration['fetch'] =>
  async (input, init) => {
    const url = new URL(input instanceof Request ? input.url : input);
    if (isLoopback(url) && allowsLoopback) return fetch(url, { ...init, dispatcher: undefined });
    // Without its dispatcher the library would only warn, and go on.
    if (isLoopback(url) || !init?.dispatcher) throw new Error('That address is not fetched.');
    return fetch(url, init);
  };
