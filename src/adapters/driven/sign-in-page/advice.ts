import type { GoogleButton } from './parts/google-button.js';

// What `login` and `diagnostics` say. The page has its own words, in two languages.

export interface Advice {
  detail: string;
  next: string;
}

export const inWords = ({ detail, next }: Advice): string => `${detail} ${next}`;

export const pageOrigin = (port: number): string => `http://localhost:${port}`;

export const portTaken = (port: number): Advice => ({
  detail: `Port ${port} (SUPPA_MCP_LOGIN_PORT) is taken, and Google shows its button only at a listed address, such as ${pageOrigin(port)}.`,
  next: 'Close the program that uses the port and start the sign-in again, or paste a token into the page.',
});

export const buttonMissing = ({ base, isStandIn }: GoogleButton): Advice =>
  isStandIn
    ? {
        detail: `The button did not load from ${base}client. A tenant on this computer has one only if it is a running sandbox.`,
        next: 'Paste a token into the page, or sign in to the tenant at its own address.',
      }
    : {
        detail: `Google's button did not load from ${base}client.`,
        next: 'Allow accounts.google.com in the content blocker or the proxy and open the link again, or paste a token into the page.',
      };

export const originRefused = (origin: string): string =>
  `If Google shows no button or refuses the origin, ask Suppa's administrator to add ${origin} to the authorized JavaScript origins of the Google client (SUPPA_GOOGLE_CLIENT_ID), or paste a token into the page.`;
