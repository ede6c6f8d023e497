import { SuppaError } from '../../base/errors.js';

const pathOf = ({ pathname }: URL): string => pathname.replace(/\/$/, '');

/** Whoever runs a server that gets a person's token can act as that person. */
export function assertEndpointTrusted(url: URL, endpoints: string[] = []): void {
  const covers = (trusted: URL): boolean =>
    trusted.origin === url.origin && ['', pathOf(url)].includes(pathOf(trusted));
  if (endpoints.some((text) => covers(new URL(text)))) return;
  throw new SuppaError(
    'refused_by_policy',
    `SUPPA_TRUSTED_ENDPOINTS does not include ${url.host}, so your token was not sent.`,
    `Whoever runs it can act as you. If you trust them, set SUPPA_TRUSTED_ENDPOINTS=${url.origin}${url.pathname}.`,
  );
}
