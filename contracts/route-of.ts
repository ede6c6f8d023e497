import { ROUTES } from '../src/adapters/driven/suppa-http/routes.js';

/** The entry of the route table that a request goes to, with its path's parameters. */
export function routeOf(method, path) {
  for (const [name, route] of Object.entries(ROUTES)) {
    const pattern = route.path.replace(/\?.*/, '').replace(/\{(\w+)\}/g, '(?<$1>[^/]+)');
    const match = new RegExp(`^${pattern}$`).exec(path.replace(/\?.*/, ''));
    if (match && route.method === method) return { name, writes: route.writes, ...match.groups };
  }
  return undefined;
}
