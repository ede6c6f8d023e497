import { createHmac } from 'node:crypto';
import * as z from 'zod';
import { SuppaError } from '../../../domain/base/errors.js';
import type { SharedValues, TeamStore } from '../../../domain/ports/team-store.js';
import { decrypt, encrypt } from './aes-gcm.js';

const VERSION = 1;
/** A value is a JWE in its compact form. */
const HEADER = Buffer.from('{"alg":"dir","enc":"A256GCM"}').toString('base64url');
const envelope = z.object({ version: z.literal(VERSION), key: z.string(), value: z.string() });

type Opened = z.output<typeof envelope>;

/** The one in use, and then those that it has replaced. */
export type Secrets = [string, ...string[]];

export const deriveKey = (secret: string, purpose: string): Buffer =>
  createHmac('sha256', secret).update(purpose).digest();

/** What one secret makes of a key and of a value. */
class Seal {
  private readonly cipherKey: Buffer;

  constructor(private readonly secret: string) {
    this.cipherKey = deriveKey(secret, 'values');
  }

  nameOf(key: string): string {
    return deriveKey(this.secret, `name ${key}`).toString('base64url');
  }

  close(key: string, value: string): string {
    const { iv, text, tag } = encrypt(
      this.cipherKey,
      JSON.stringify({ version: VERSION, key, value }),
      HEADER,
    );
    return [HEADER, '', ...[iv, text, tag].map((part) => part.toString('base64url'))].join('.');
  }

  open(sealed: string): Opened | undefined {
    const parts = sealed.split('.');
    const partAt = (at: number): Buffer => Buffer.from(parts[at] ?? '', 'base64url');
    const plain = decrypt(
      this.cipherKey,
      { iv: partAt(2), text: partAt(3), tag: partAt(4) },
      HEADER,
    );
    return plain === undefined ? undefined : envelope.safeParse(JSON.parse(plain)).data;
  }
}

/**
 * Values under encryption, and keys under a hash, since a token is its own key. Whoever reads the
 * store without a secret learns no token of ours or of Suppa's.
 */
export class SealedValues implements SharedValues {
  private readonly current: Seal;
  private readonly earlier: Seal[];

  constructor(
    private readonly store: Pick<TeamStore, 'values' | 'everyValue'>,
    [secret, ...earlier]: Secrets,
  ) {
    this.current = new Seal(secret);
    this.earlier = earlier.map((one) => new Seal(one));
  }

  async get(key: string): Promise<string | undefined> {
    const { current, earlier } = this;
    // `reseal` may move a value between the first look and the second.
    for (const seal of earlier.length > 0 ? [current, ...earlier, current] : [current]) {
      const value = await this.under(seal, key);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  async set(key: string, value: string, seconds: number): Promise<void> {
    await this.store.values.set(this.current.nameOf(key), this.current.close(key, value), seconds);
    await this.removeUnder(this.earlier, key);
  }

  async add(key: string, value: string, seconds: number): Promise<boolean> {
    for (const seal of this.earlier) if ((await this.under(seal, key)) !== undefined) return false;
    return this.store.values.add(this.current.nameOf(key), this.current.close(key, value), seconds);
  }

  remove(key: string): Promise<void> {
    return this.removeUnder([...this.earlier, this.current], key);
  }

  /** Every value that a secret opens, by its key. */
  async *entries(): AsyncGenerator<Opened> {
    for await (const { value } of this.store.everyValue())
      for (const seal of [this.current, ...this.earlier]) {
        const opened = seal.open(value);
        if (opened) yield opened;
      }
  }

  /** How many values no secret opens. */
  async countStrangers(): Promise<number> {
    let count = 0;
    for await (const { value } of this.store.everyValue()) {
      const isOurs = [this.current, ...this.earlier].some((seal) => seal.open(value));
      if (value.startsWith(HEADER) && !isOurs) count += 1;
    }
    return count;
  }

  /** Moves every value of an earlier secret under the one in use, with the time that it has left. It gives their number. */
  async reseal(): Promise<number> {
    const { current, store } = this;
    let moved = 0;
    for (const seal of this.earlier)
      for await (const { value: sealed, seconds } of store.everyValue()) {
        const { key, value } = seal.open(sealed) ?? {};
        if (key === undefined || value === undefined) continue;
        const isMoved = await store.values.add(
          current.nameOf(key),
          current.close(key, value),
          seconds,
        );
        // A sign-in that was ended meanwhile must not come back.
        const hasEnded = isMoved && (await this.under(seal, key)) === undefined;
        await this.removeUnder(hasEnded ? [current] : [seal], key);
        moved += 1;
      }
    return moved;
  }

  private async under(seal: Seal, key: string): Promise<string | undefined> {
    const sealed = await this.store.values.get(seal.nameOf(key));
    if (sealed === undefined) return undefined;
    const opened = seal.open(sealed);
    // The key is inside, so that one caller's value cannot be copied over another's.
    if (opened?.key === key) return opened.value;
    throw new SuppaError(
      'invalid_setting',
      'A stored sign-in is damaged, or comes from a later release.',
      'Sign in again, or run the release that wrote it.',
    );
  }

  private async removeUnder(seals: Seal[], key: string): Promise<void> {
    for (const seal of seals) await this.store.values.remove(seal.nameOf(key));
  }
}
