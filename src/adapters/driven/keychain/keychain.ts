import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { messageOf, SuppaError } from '../../../domain/base/errors.js';
import { clip } from '../../../domain/base/text/quote.js';
import {
  credentialShape,
  type Credential,
  type CredentialStore,
} from '../../../domain/ports/credential-store.js';
import type { Entry } from './entry.js';

export type OpenEntry = (service: string, account: string) => Promise<Entry>;

/** Windows refuses a secret of more than about 1,280 characters. */
const PART_LENGTH = 1000;
/** Long enough to type the password into an unlock prompt, and short of a host's timeout. */
const TIMEOUT_MS = 20_000;

const indexShape = z.object({ version: z.literal(1), set: z.string(), parts: z.int().max(100) });
type Index = z.output<typeof indexShape>;

const openOsEntry: OpenEntry = async (service, account) =>
  process.platform === 'linux'
    ? (await import('./keyring-process.js')).secretServiceEntry(service, account)
    : (await import('./os-keyring.js')).osEntry(service, account);

function parseJson<Value>(shape: z.ZodType<Value>, text: string | null): Value | undefined {
  try {
    return shape.parse(JSON.parse(text ?? ''));
  } catch {
    return undefined;
  }
}

const accountsOf = (origin: string, index: Index | undefined): string[] =>
  Array.from({ length: index?.parts ?? 0 }, (_, part) => `${origin} ${index?.set ?? ''} ${part}`);

/**
 * A credential is a set of parts and an index that names the set. The index is written last, so
 * that neither a crash nor a reader in another process can see half of a change.
 */
export class Keychain implements CredentialStore {
  constructor(
    private readonly service: string,
    private readonly openEntry = openOsEntry,
    private readonly timeoutMs = TIMEOUT_MS,
  ) {}

  async read(origin: string): Promise<Credential | undefined> {
    const index = await this.indexOf(origin);
    if (!index) return undefined;
    const parts: (string | null)[] = [];
    for (const account of accountsOf(origin, index)) parts.push(await this.get(account));
    const wasReplaced = parts.includes(null) && (await this.indexOf(origin))?.set !== index.set;
    return wasReplaced ? this.read(origin) : parseJson(credentialShape, parts.join(''));
  }

  async write(origin: string, credential: Credential): Promise<void> {
    const old = await this.indexOf(origin);
    const text = JSON.stringify(credential);
    const parts = Math.ceil(text.length / PART_LENGTH);
    const index: Index = { version: 1, set: randomUUID().slice(0, 8), parts };
    for (const [at, account] of accountsOf(origin, index).entries()) {
      await this.set(account, text.slice(at * PART_LENGTH, (at + 1) * PART_LENGTH));
    }
    await this.set(origin, JSON.stringify(index));
    await this.erase(accountsOf(origin, old));
  }

  async remove(origin: string): Promise<void> {
    await this.erase([...accountsOf(origin, await this.indexOf(origin)), origin]);
  }

  private async indexOf(origin: string): Promise<Index | undefined> {
    return parseJson(indexShape, await this.get(origin));
  }

  private async get(account: string): Promise<string | null> {
    return (await this.use(account, (entry, signal) => entry.getPassword(signal))) ?? null;
  }

  private set(account: string, secret: string): Promise<void> {
    return this.use(account, (entry, signal) => entry.setPassword(secret, signal));
  }

  private async erase(accounts: string[]): Promise<void> {
    for (const account of accounts) {
      await this.use(account, (entry, signal) => entry.deleteCredential(signal));
    }
  }

  private async use<Result>(
    account: string,
    work: (entry: Entry, signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const controller = new AbortController();
    const { signal } = controller;
    const timer = setTimeout(() => controller.abort(), this.timeoutMs);
    // The signal alone cannot stop a call that the system has already begun.
    const late = new Promise<never>((_, reject) => {
      // Not `onabort`, which the native library overwrites.
      signal.addEventListener('abort', () =>
        reject(new Error(`no answer in ${this.timeoutMs / 1000} seconds`)),
      );
    });
    try {
      const working = this.openEntry(this.service, account).then((entry) => work(entry, signal));
      return await Promise.race([working, late]);
    } catch (error) {
      throw new SuppaError(
        'not_signed_in',
        `The OS keychain cannot be used: ${clip(messageOf(error).split('\n')[0] ?? '', 200)}`,
        'Unlock it, or set SUPPA_CREDENTIAL_STORE=file and call login. For CI, set SUPPA_BASE_URL and SUPPA_API_KEY.',
      );
    } finally {
      clearTimeout(timer);
    }
  }
}
