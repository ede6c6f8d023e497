import type { MiddlewareHandler } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import type { GoogleButton } from './google-button.js';
import { GOOGLE_SCRIPT } from './google-script.js';
import type { InlineScript } from './markup.js';

/** With a button, they are as Google's set-up guide asks for a pop-up on http://localhost. */
export function pageHeaders(
  button: GoogleButton | undefined,
  scripts: InlineScript[],
  { leadsToHost = false } = {},
): MiddlewareHandler {
  const own = {
    defaultSrc: ["'none'"],
    scriptSrc: scripts.map(({ source }) => source),
    styleSrc: ["'unsafe-inline'"],
    imgSrc: ['data:'],
    connectSrc: ["'self'"],
    // A browser holds every redirect after a form to this rule, the host's own too.
    ...(!leadsToHost && { formAction: ["'self'"] }),
    frameAncestors: ["'none'"],
  };
  if (!button) return secureHeaders({ contentSecurityPolicy: own });
  const { base } = button;
  return secureHeaders({
    contentSecurityPolicy: {
      ...own,
      scriptSrc: [...own.scriptSrc, GOOGLE_SCRIPT.source, `${base}client`],
      styleSrc: [...own.styleSrc, `${base}style`],
      frameSrc: [base],
      connectSrc: [...own.connectSrc, base],
    },
    // Any policy would cut a host's pop-up off from the window that waits for it.
    crossOriginOpenerPolicy: !leadsToHost && 'same-origin-allow-popups',
    referrerPolicy: 'no-referrer-when-downgrade',
  });
}
