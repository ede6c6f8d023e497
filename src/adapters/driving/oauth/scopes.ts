import Provider, { type Adapter } from 'oidc-provider';
import { ACCESSES, lesserOf, type Access } from '../../../domain/ports/consent.js';

/** An access with those below it, since writing takes reading. */
export const scopeOf = (access: Access): string =>
  ACCESSES.slice(0, ACCESSES.indexOf(access) + 1).join(' ');

/** The most that a scope names. One that names nothing of ours leaves the choice to the person. */
export const accessIn = (scope = ''): Access =>
  ACCESSES.findLast((access) => scope.split(' ').includes(access)) ?? 'admin';

/**
 * At a refresh, a host may repeat the scopes that it first asked for, with `offline_access` or with
 * a `write` that the person withheld. It gets what was granted, where the library would refuse it.
 * Finding the token is the only step of ours that comes before that check.
 */
export const keepingGrantedScope = (refreshTokens: Adapter): Adapter => ({
  ...refreshTokens,
  async find(id) {
    const params = Provider.ctx?.oidc.params;
    const token = await refreshTokens.find(id);
    if (token && typeof params?.scope === 'string')
      params.scope = scopeOf(lesserOf(accessIn(params.scope), accessIn(token.scope)));
    return token;
  },
});
