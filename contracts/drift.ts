// Ways in which a platform build could differ from the sandbox, played by the fault proxy.
import { answers, rewrites } from '../test/support/fault-proxy.js';

export function replaceInReplies(proxy, where, from, to) {
  proxy.on(
    where,
    rewrites((body) => JSON.stringify(body).replaceAll(from, to)),
  );
}

export function renameKey(proxy, where, from, to) {
  replaceInReplies(proxy, where, `"${from}":`, `"${to}":`);
}

export function moveRoute(proxy, from, to) {
  proxy.on(new RegExp(`/data/.*/${from}(/|$)`), answers(404, { message: 'Cannot POST' }));
  proxy.on(new RegExp(`/${to}(/|$)`), ({ path, body, forward }) =>
    forward(body, path.replace(`/${to}`, `/${from}`)),
  );
}

/** The tenant knows a key of the request by another name, and ignores the old one. */
export function renameBodyKey(proxy, where, from, to) {
  proxy.on(where, ({ body: { [from]: ignored, [to]: value, ...rest }, forward }) =>
    forward({ ...rest, [from]: value }),
  );
}
