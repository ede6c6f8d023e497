import Provider, { errors, type Adapter, type AdapterPayload } from 'oidc-provider';
import * as z from 'zod';
import type { SharedValues } from '../../../domain/ports/team-store.js';
import { LIFETIMES } from './lifetimes.js';
import type { SignIns } from './sign-ins.js';

const LARGEST_CLIENT = 8000;
const SINGLE_USE = ['AuthorizationCode', 'RefreshToken'];

/** The library checks what it stored. */
const payloadShape = z.custom<AdapterPayload>((value) => typeof value === 'object');

const nothing = async (): Promise<undefined> => undefined;

/** No browser stays signed in, so each host is approved anew and a shared computer leaks nothing. */
const NO_SESSIONS: Adapter = {
  upsert: nothing,
  find: nothing,
  findByUid: nothing,
  findByUserCode: nothing,
  consume: nothing,
  destroy: nothing,
  revokeByGrantId: nothing,
};

/** Where oidc-provider keeps one kind of thing, such as clients or access tokens. */
export function providerStorage(model: string, values: SharedValues, signIns: SignIns): Adapter {
  if (model === 'Session') return NO_SESSIONS;
  const mayRepeat = model === 'RefreshToken';
  const keyOf = (id: string): string => `${model} ${id}`;
  const spentKeyOf = (id: string): string => `spent ${keyOf(id)}`;

  async function find(id: string): Promise<AdapterPayload | undefined> {
    const [text, spent] = await Promise.all([
      values.get(keyOf(id)),
      SINGLE_USE.includes(model) ? values.get(spentKeyOf(id)) : undefined,
    ]);
    if (text === undefined) return undefined;
    const isSpent =
      spent !== undefined &&
      !(mayRepeat && Date.now() / 1000 - Number(spent) <= LIFETIMES.repeatedRefresh);
    return { ...payloadShape.parse(JSON.parse(text)), ...(isSpent && { consumed: Number(spent) }) };
  }

  return {
    ...NO_SESSIONS,
    find,
    async upsert(id, payload, seconds: number | undefined) {
      const text = JSON.stringify(payload);
      if (model === 'Client' && text.length > LARGEST_CLIENT)
        throw new errors.InvalidClientMetadata(`it may have ${LARGEST_CLIENT} characters`);
      await values.set(keyOf(id), text, seconds ?? LIFETIMES.newClient);
    },
    // The library reads and then marks, so two replicas could both take one code. Only one can add.
    async consume(id) {
      const now = Math.ceil(Date.now() / 1000);
      const { exp = now } = (await find(id)) ?? {};
      const isFirst = await values.add(spentKeyOf(id), String(now), Math.max(exp - now, 0) + 60);
      if (!isFirst && !mayRepeat) throw new errors.InvalidGrant('already used');
    },
    destroy: (id) => values.remove(keyOf(id)),
    revokeByGrantId: (grantId) =>
      signIns.end(
        grantId,
        Provider.ctx?.oidc.route === 'revocation' ? 'revoked_by_host' : 'token_reused',
      ),
  };
}

export async function keepClient(values: SharedValues, id: string): Promise<void> {
  const text = await values.get(`Client ${id}`);
  if (text !== undefined) await values.set(`Client ${id}`, text, LIFETIMES.approvedClient);
}
