import Provider, { type Adapter } from 'oidc-provider';

export const SCOPES = ['read', 'write'];

/** A host that names no scope of ours is offered both. Writing takes reading. */
export function scopeFor(asked = ''): string {
  const names = asked.split(' ');
  return names.includes('read') && !names.includes('write') ? 'read' : SCOPES.join(' ');
}

/**
 * At a refresh, a host may repeat the scopes that it first asked for, with `offline_access` or with
 * a `write` that the person withheld. It gets what was granted, where the library would refuse it.
 * Finding the token is the only step of ours that comes before that check.
 */
export const keepingGrantedScope = (refreshTokens: Adapter): Adapter => ({
  ...refreshTokens,
  find(id) {
    const params = Provider.ctx?.oidc.params;
    if (typeof params?.scope === 'string')
      params.scope = scopeFor(params.scope) === 'read' ? 'read' : undefined;
    return refreshTokens.find(id);
  },
});
