export const PLATFORM_DOMAIN = '.suppa.me';
export const DEFAULT_ORIGIN = `https://modern${PLATFORM_DOMAIN}`;

export function isLoopback({ hostname }: URL): boolean {
  return hostname === 'localhost' || hostname === '[::1]' || /^127(\.\d+){3}$/.test(hostname);
}

/** The origin in a host or in any URL of a tenant, if a token may safely be sent there. */
export function originOf(address: string): string | undefined {
  const hasScheme = address.includes('://');
  const text = hasScheme ? address : `https://${address}`;
  if (!URL.canParse(text)) return undefined;
  const url = new URL(text);
  if (url.username !== '' || url.password !== '') return undefined;
  if (!hasScheme && isLoopback(url)) url.protocol = 'http:';
  const isSafe = url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url));
  return isSafe ? url.origin : undefined;
}

export function aliasOf(origin: string): string {
  const { host } = new URL(origin);
  return host.endsWith(PLATFORM_DOMAIN) ? host.slice(0, -PLATFORM_DOMAIN.length) : host;
}

/** The usual alias, or a longer one if a known tenant has taken that. */
export function freeAliasOf(origin: string, known: { alias: string }[]): string {
  const isFree = (name: string): boolean =>
    known.every(({ alias }) => alias.toLowerCase() !== name);
  return [aliasOf(origin), new URL(origin).host].find(isFree) ?? origin;
}
