import { createHash } from 'node:crypto';
import * as z from 'zod';
import type { Access, Owner } from '../../../domain/ports/consent.js';
import { credentialShape, type CredentialStore } from '../../../domain/ports/credential-store.js';
import type { Locks } from '../../../domain/ports/locks.js';
import type { SharedValues } from '../../../domain/ports/team-store.js';
import { LIFETIMES } from './lifetimes.js';

const signInShape = z.object({
  credential: credentialShape,
  owner: z.object({ key: z.string(), name: z.string() }),
  /** The host that the person allowed. From then on nobody else can take this sign-in's place. */
  host: z.string().optional(),
});

/** A person's tokens at the tenant. */
export type SignIn = z.output<typeof signInShape>;

export const readSignIn = (text: string): SignIn => signInShape.parse(JSON.parse(text));

/** The kinds of key, each of which is followed by a space and an id. */
export const [SIGN_IN, LAST_USE, BLOCK] = ['sign-in', 'last-use', 'blocked'];

const keyOf = (id: string): string => `${SIGN_IN} ${id}`;

/** What an administrator knows a person by: the id in Users, where the tenant told it. */
export const idOf = ({ key }: Owner): string => key.replace(/^user /, '');

/** A page names the person whom it shows by this. */
export const markOf = (id: string, { key }: Owner): string =>
  createHash('sha256').update(`${id} ${key}`).digest('base64url').slice(0, 16);

/** A use is noted no more often than this, which spares most requests a write. */
const USE_NOTED_MS = 60_000;

export type Ending =
  | 'revoked_by_host'
  | 'revoked_by_administrator'
  | 'token_reused'
  | 'refused_by_tenant'
  | 'cancelled';

/** Writes one line of the audit log. */
export type AccessLog = (
  action: string,
  who: Pick<SignIn, 'owner' | 'host'>,
  outcome: string,
) => Promise<void>;

/** The sign-in behind each grant, by the grant's id. Without its sign-in a grant is worth nothing. */
export class SignIns {
  private noted = { since: 0, ids: new Set<string>() };

  constructor(
    private readonly values: SharedValues,
    private readonly locks: Locks,
    private readonly log: AccessLog,
  ) {}

  async read(id: string): Promise<SignIn | undefined> {
    const text = await this.values.get(keyOf(id));
    return text === undefined ? undefined : readSignIn(text);
  }

  /** It is kept only for the consent, unless the host comes for its tokens. False for a person who is blocked. */
  begin(id: string, signIn: SignIn): Promise<boolean> {
    return this.inTurn(id, async () => {
      if ((await this.read(id))?.host !== undefined) return true;
      const isBlocked = await this.isBlocked(signIn.owner);
      await this.log('sign_in', signIn, isBlocked ? 'blocked' : 'ok');
      if (!isBlocked) await this.write(id, signIn, LIFETIMES.consent);
      return !isBlocked;
    });
  }

  /** Gives the sign-in to a host, if it is still that of the person who was shown. */
  allow(
    id: string,
    shown: string | undefined,
    host: string,
    access: Access,
  ): Promise<Owner | undefined> {
    return this.inTurn(id, async () => {
      const signIn = await this.read(id);
      const isShown = signIn && (shown ?? markOf(id, signIn.owner)) === markOf(id, signIn.owner);
      if (!isShown || (await this.isBlocked(signIn.owner))) return undefined;
      await this.log('grant', { ...signIn, host }, access);
      await this.write(
        id,
        { ...signIn, host },
        signIn.host === undefined ? LIFETIMES.consent : LIFETIMES.idle,
      );
      return signIn.owner;
    });
  }

  /** False if it has ended. */
  prolong(id: string): Promise<boolean> {
    return this.inTurn(id, async () => {
      const signIn = await this.read(id);
      if (signIn) await this.write(id, signIn, LIFETIMES.idle);
      return signIn !== undefined;
    });
  }

  async noteUse(id: string): Promise<void> {
    const now = Date.now();
    if (now - this.noted.since > USE_NOTED_MS) this.noted = { since: now, ids: new Set() };
    if (this.noted.ids.size < this.noted.ids.add(id).size)
      await this.values.set(`${LAST_USE} ${id}`, new Date(now).toISOString(), LIFETIMES.idle);
  }

  /** `host` is for a sign-in that does not name its own. */
  end(id: string, why: Ending, host?: string): Promise<void> {
    return this.inTurn(id, async () => {
      const signIn = await this.read(id);
      // A page that was left open cannot take back what another tab has allowed.
      if (!signIn || (why === 'cancelled' && signIn.host !== undefined)) return;
      await this.values.remove(keyOf(id));
      await this.log('revoke', { ...signIn, host: signIn.host ?? host }, why);
    });
  }

  async block(owner: Owner): Promise<void> {
    await this.values.set(`${BLOCK} ${owner.key}`, owner.name, LIFETIMES.forGood);
    await this.log('block', { owner }, 'ok');
  }

  async unblock(owner: Owner): Promise<void> {
    await this.values.remove(`${BLOCK} ${owner.key}`);
    await this.log('unblock', { owner }, 'ok');
  }

  /** What a renewal works with. It holds the sign-in's lock, so it cannot revive one that has ended. */
  renewable(id: string): { credentials: CredentialStore; locks: Locks } {
    return {
      locks: { hold: (_name, work) => this.inTurn(id, work) },
      credentials: {
        read: async () => (await this.read(id))?.credential,
        write: async (_origin, credential) => {
          const signIn = await this.read(id);
          if (signIn) await this.write(id, { ...signIn, credential }, LIFETIMES.idle);
        },
        remove: () => this.values.remove(keyOf(id)),
      },
    };
  }

  private async isBlocked({ key }: Owner): Promise<boolean> {
    return (await this.values.get(`${BLOCK} ${key}`)) !== undefined;
  }

  private write(id: string, signIn: SignIn, seconds: number): Promise<void> {
    return this.values.set(keyOf(id), JSON.stringify(signIn), seconds);
  }

  private inTurn<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    return this.locks.hold(keyOf(id), work);
  }
}
