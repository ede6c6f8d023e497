import type { MiddlewareHandler } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import type { GoogleButton } from './google-button.js';

const OWN = {
  defaultSrc: ["'none'"],
  styleSrc: ["'unsafe-inline'"],
  formAction: ["'self'"],
};

/** With a button, they are as Google's set-up guide asks for a pop-up on http://localhost. */
export function pageHeaders(button: GoogleButton | undefined): MiddlewareHandler {
  if (!button) return secureHeaders({ contentSecurityPolicy: OWN });
  const { base } = button;
  return secureHeaders({
    contentSecurityPolicy: {
      ...OWN,
      scriptSrc: ["'self'", `${base}client`],
      styleSrc: [...OWN.styleSrc, `${base}style`],
      frameSrc: [base],
      connectSrc: ["'self'", base],
    },
    crossOriginOpenerPolicy: 'same-origin-allow-popups',
    referrerPolicy: 'no-referrer-when-downgrade',
  });
}
