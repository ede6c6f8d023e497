import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';

type Standing = { is: 'open' | 'ended' } | { is: 'used'; owner: string; digest: Buffer };

const digestOf = (text: string): Buffer => createHash('sha256').update(text).digest();

/** One sign-in link: its secret, and what has become of it. */
export class SignInLink {
  readonly state = randomBytes(24).toString('base64url');
  standing: Standing = { is: 'open' };
  private turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly onUsed: (owner: string) => void) {}

  matches(state: string): boolean {
    return timingSafeEqual(digestOf(state), digestOf(this.state));
  }

  /** Whether this very token signed in, as it has at the second half of a double click. */
  wasUsedWith(token: string): boolean {
    return this.standing.is === 'used' && this.standing.digest.equals(digestOf(token));
  }

  /** Tries take turns, and the first that is accepted uses the link up. */
  attempt(token: string, accept: () => Promise<string>): Promise<void> {
    const attempt = this.turn.then(async () => {
      if (this.standing.is !== 'open') return;
      const owner = await accept();
      this.standing = { is: 'used', owner, digest: digestOf(token) };
      this.onUsed(owner);
    });
    this.turn = attempt.catch(() => undefined);
    return attempt;
  }

  /** Once the tries that are under way have ended. */
  async idle(): Promise<void> {
    await this.turn;
  }

  /** Whether it was still open. */
  close(): boolean {
    if (this.standing.is !== 'open') return false;
    this.standing = { is: 'ended' };
    return true;
  }
}
