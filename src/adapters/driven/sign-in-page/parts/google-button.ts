import { isLoopback } from '../../../../domain/core/settings/origins.js';

/** Public, and the same for every tenant. It is the default of the vendor's Python server. */
const SUPPA_CLIENT_ID = '294101885657-gl7ee19of4e2h5g8fj99q21ct74l0etg.apps.googleusercontent.com';

export interface GoogleButton {
  /** The address under which Google keeps `client`, `style` and its frames. */
  base: string;
  clientId: string;
  isStandIn: boolean;
}

/**
 * A tenant on loopback is asked for the sandbox's stand-in, so that no sandbox leads to Google. A
 * tunnel loses little by that: the exchange would name `localhost` as the tenant.
 */
export function googleButtonFor(tenantOrigin: string, clientId = SUPPA_CLIENT_ID): GoogleButton {
  const isStandIn = isLoopback(new URL(tenantOrigin));
  const base = isStandIn ? `${tenantOrigin}/sandbox/gsi/` : 'https://accounts.google.com/gsi/';
  return { base, clientId, isStandIn };
}
