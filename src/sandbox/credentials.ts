import { createHmac } from 'node:crypto';
import QuickLRU from 'quick-lru';
import * as z from 'zod';
import { Refusal } from './refusal.js';
import type { Tenant } from './store/tenant.js';

/** A fixed expiry keeps a token the same from one start to the next. */
const FAR_FUTURE = new Date('2100-01-01T00:00:00Z');

const claimsShape = z.object({ accountId: z.int(), exp: z.number() });

const idClaimsShape = z.object({ sub: z.coerce.number(), aud: z.string() });

function encode(value: unknown): string {
  return Buffer.from(JSON.stringify(value)).toString('base64url');
}

/** The tokens of one sandbox. They derive from its URL: they tell tenants apart, and guard nothing. */
export class Credentials {
  readonly integratorKey: string;
  readonly v1Token: string;
  /** Checking a signature costs as much as a small query. */
  private readonly checked = new QuickLRU<string, unknown>({ maxSize: 1000 });

  constructor(private readonly url: string) {
    this.integratorKey = `sandbox_key_${this.sign('integrator')}`;
    this.v1Token = `sandbox_v1_${this.sign('v1')}`;
  }

  tokenFor(userId: number, expiresAt = FAR_FUTURE, jti?: string): string {
    const exp = Math.floor(expiresAt.getTime() / 1000);
    const claims = { accountId: userId, tenant: { clientUrl: this.url }, exp, jti };
    return this.jwt(claims);
  }

  /** What the stand-in for Google says of a user to one of its clients. */
  idTokenFor(userId: number, clientId: string): string {
    return this.jwt({ sub: String(userId), aud: clientId });
  }

  /** The user behind an ID token, which must have been made for this client. */
  identifyByIdToken(token: string, clientId: string): number {
    const claims = idClaimsShape.safeParse(this.claimsOf(token)).data;
    if (claims?.aud !== clientId) throw new Refusal(401, 'The ID token is not for this client');
    return claims.sub;
  }

  /** The user behind a token, or null for the integrator key. */
  identify(tenant: Tenant, token: string): number | null {
    if (token === this.integratorKey) return null;
    const claims = claimsShape.safeParse(this.claimsOf(token)).data;
    if (!claims) throw new Refusal(401, 'Unauthorized');
    const { accountId, exp } = claims;
    if (exp * 1000 <= tenant.now().getTime()) throw new Refusal(401, 'Token expired');
    if (!tenant.table('Users').getLive(accountId)) throw new Refusal(401, 'Unauthorized');
    return accountId;
  }

  private jwt(claims: object): string {
    const signed = `${encode({ alg: 'HS256', typ: 'JWT' })}.${encode(claims)}`;
    return `${signed}.${this.sign(signed)}`;
  }

  private claimsOf(token: string): unknown {
    if (!this.checked.has(token)) this.checked.set(token, this.check(token));
    return this.checked.get(token);
  }

  private check(token: string): unknown {
    const [header = '', payload = ''] = token.split('.');
    const signed = `${header}.${payload}`;
    if (token !== `${signed}.${this.sign(signed)}`) throw new Refusal(401, 'Unauthorized');
    return JSON.parse(Buffer.from(payload, 'base64url').toString());
  }

  private sign(text: string): string {
    return createHmac('sha256', `suppa-sandbox ${this.url}`).update(text).digest('base64url');
  }
}
