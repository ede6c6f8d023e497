import { errors, type Configuration } from 'oidc-provider';
import * as z from 'zod';
import { isLoopback } from '../../../domain/core/settings/origins.js';

const isSafeRedirect = (uri: string): boolean => {
  const url = URL.canParse(uri) ? new URL(uri) : undefined;
  return url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url));
};

export const GRANT_TYPES = ['authorization_code', 'refresh_token'];

const texts = z.array(z.string());

/**
 * A host lists all that it can use with any server. What this one does not offer is dropped, as
 * RFC 7591 allows, where the library would refuse the host. What is malformed is left to the library.
 */
export const CLIENT_RULES: Configuration['extraClientMetadata'] = {
  // The library calls the validator for these only, and they may not be standard ones.
  properties: ['client_rules'],
  validator(_ctx, _key, _value, metadata) {
    // MCP allows a code to go only to an https address, or to the person's own computer.
    const uris = texts.safeParse(metadata.redirect_uris).data?.filter(isSafeRedirect);
    if (uris?.length === 0)
      throw new errors.InvalidClientMetadata('redirect_uris must use https, or http on loopback');
    const grants = texts.safeParse(metadata.grant_types).data;
    if (uris) metadata.redirect_uris = uris;
    if (grants) metadata.grant_types = grants.filter((one) => GRANT_TYPES.includes(one));
    // The person chooses the scope.
    delete metadata.scope;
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
