import * as z from 'zod';
import { credentialShape, type CredentialStore } from '../../../domain/ports/credential-store.js';
import type { Locks } from '../../../domain/ports/locks.js';
import type { SharedValues } from '../../../domain/ports/team-store.js';
import { LIFETIMES } from './lifetimes.js';

const signInShape = z.object({
  credential: credentialShape,
  owner: z.object({ key: z.string(), name: z.string() }),
});

/** A person's tokens at the tenant. */
export type SignIn = z.output<typeof signInShape>;

const keyOf = (id: string): string => `sign-in ${id}`;

/** The sign-in behind each grant, by the grant's id. Without its sign-in a grant is worth nothing. */
export class SignIns {
  constructor(
    private readonly values: SharedValues,
    private readonly locks: Locks,
  ) {}

  async read(id: string): Promise<SignIn | undefined> {
    const text = await this.values.get(keyOf(id));
    return text === undefined ? undefined : signInShape.parse(JSON.parse(text));
  }

  /** It is kept only for the consent, unless the host comes for its tokens. */
  begin(id: string, signIn: SignIn): Promise<void> {
    return this.write(id, signIn, LIFETIMES.consent);
  }

  /** False if it has ended. */
  prolong(id: string): Promise<boolean> {
    return this.inTurn(id, async () => {
      const signIn = await this.read(id);
      if (signIn) await this.write(id, signIn, LIFETIMES.idle);
      return signIn !== undefined;
    });
  }

  end(id: string): Promise<void> {
    return this.inTurn(id, () => this.values.remove(keyOf(id)));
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

  private write(id: string, signIn: SignIn, seconds: number): Promise<void> {
    return this.values.set(keyOf(id), JSON.stringify(signIn), seconds);
  }

  private inTurn<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    return this.locks.hold(keyOf(id), work);
  }
}
