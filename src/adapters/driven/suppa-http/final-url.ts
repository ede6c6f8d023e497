import { unescape } from 'node:querystring';
import { SuppaError } from '../../../domain/base/errors.js';

/** The only places where "delete" is the name of an entity and not of the route that erases. */
const ENTITY_NAMED_DELETE = /^\/api\/core\/(schema\/delete$|(data|builder)\/delete\/)/;

/** The path as the most forgiving chain of proxies and routers would read it. */
function loosestReading(path: string): string {
  const decoded = unescape(path).normalize('NFKC').toLowerCase().replaceAll('\\', '/');
  return decoded === path ? path : loosestReading(decoded);
}

export function erasesForGood(url: URL): boolean {
  const path = loosestReading(url.pathname + url.search);
  const isPlain = !/[^\p{L}\p{N}_/-]/u.test(loosestReading(url.pathname));
  const judged = isPlain ? path.replace(ENTITY_NAMED_DELETE, '/') : path;
  return judged.split(/[^\p{L}\p{N}_]/u).includes('delete');
}

const asPath = (stored: string): string =>
  stored
    .split('/')
    .filter(Boolean)
    .map((part) => encodeURIComponent(unescape(part)))
    .join('/');

/** The URL that a request goes to, once it is known to be on the tenant and to erase nothing. */
export function finalUrl(
  origin: string,
  template: string,
  params: Record<string, string | number>,
  query: Record<string, string> = {},
): URL {
  const path = template.replace(/\{(\w+)\}/g, (_place, name: string) =>
    name === 'filePath'
      ? asPath(String(params[name] ?? ''))
      : encodeURIComponent(params[name] ?? ''),
  );
  const url = new URL(path, origin);
  if (erasesForGood(url)) {
    throw new SuppaError(
      'refused_by_policy',
      'REFUSED BY POLICY: this request could delete records permanently, which is never sent.',
      'Use delete_record, which restore_record can undo.',
    );
  }
  // Dots in a name would otherwise steer the request to another route.
  if (url.origin !== origin || url.pathname + url.search !== path) {
    throw new SuppaError(
      'refused_by_policy',
      `The path ${path} leaves its route on ${origin}.`,
      'Check the name of the entity.',
    );
  }
  for (const [key, value] of Object.entries(query)) url.searchParams.set(key, value);
  return url;
}
