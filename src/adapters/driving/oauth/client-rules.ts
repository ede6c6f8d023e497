import { errors, type Configuration } from 'oidc-provider';
import * as z from 'zod';
import { clip } from '../../../domain/base/text/quote.js';
import { isLoopback } from '../../../domain/core/settings/origins.js';

/** Cursor's desktop app takes its code by a scheme of its own. */
const isCursors = (uri: string): boolean => /^cursor:\/\/anysphere\.cursor-\w+\//.test(uri);

const isSafeRedirect = (uri: string): boolean => {
  if (isCursors(uri)) return true;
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
    if (uris?.some(isCursors)) metadata.application_type = 'native';
    if (grants) metadata.grant_types = grants.filter((one) => GRANT_TYPES.includes(one));
    // The person chooses the scope.
    delete metadata.scope;
  },
};

/** What an administrator knows a host by. The address of its document is the part that it cannot make up. */
export const hostNameOf = (clientId: string, name: string | undefined): string =>
  [
    clip(name ?? 'An application', 80),
    ...(URL.canParse(clientId) ? [`(${new URL(clientId).host})`] : []),
  ].join(' ');
