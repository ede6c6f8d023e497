import type { RedisOptions } from 'ioredis';
import { SuppaError } from '../../../domain/base/errors.js';

export type RedisAddress = RedisOptions & { host: string; port: number; db: number };

function parse(text: string): RedisAddress | undefined {
  const { protocol, hostname, port, username, password, pathname, search, hash } = new URL(text);
  // A password with a bare /, ? or # would be read as a host and a port, and then be shown.
  const isPlain = hostname !== '' && /^\/?\d*$/.test(pathname) && search + hash === '';
  if (!isPlain || !['redis:', 'rediss:'].includes(protocol)) return undefined;
  const host = hostname.replace(/^\[|\]$/g, '');
  return {
    host,
    port: Number(port || 6379),
    db: Number(pathname.slice(1)),
    username: decodeURIComponent(username),
    password: decodeURIComponent(password),
    // Hosted servers are told apart by the name, which Node does not send by itself.
    ...(protocol === 'rediss:' && { tls: /^[\d.]+$|:/.test(host) ? {} : { servername: host } }),
  };
}

export function redisAddress(url: string): RedisAddress {
  try {
    const address = parse(url);
    if (address) return address;
  } catch {
    // The parser's own error holds the URL, and so the password.
  }
  throw new SuppaError(
    'invalid_setting',
    'SUPPA_REDIS_URL is not a Redis URL.',
    'Write it as redis://user:password@host:6379/0, or rediss:// for TLS, with the password percent-encoded.',
  );
}
