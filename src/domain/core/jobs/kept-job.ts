import { digestOf } from '../../base/text/digest.js';
import type { PreviewStore, SharedValues } from '../../ports/team-store.js';
import type { Policy } from '../settings/policy.js';
import {
  openedJob,
  replyShape,
  sealedJob,
  type Job,
  type Question,
  type Reply,
} from './job-format.js';

export const JOB_LIFE_MS = 86_400_000;

const SECONDS = JOB_LIFE_MS / 1000;

/** Whose a job is. `token` is the one that a request brought, which is all that plain --http knows of a caller. */
export type JobCaller = { previews: PreviewStore; token: string | undefined; policy: Policy };

/** One caller's job in the store, where its process and whoever asks about it meet. */
export class KeptJob {
  private constructor(
    private readonly values: SharedValues,
    private readonly caller: string,
    private readonly key: string,
    readonly id: string,
  ) {}

  /** Under another policy the caller counts as another, who may see less. */
  static async of({ previews, token, policy }: JobCaller, id: string): Promise<KeptJob> {
    const { access, allowedEntities, deniedEntities, deniedFields, allowedTenants } = policy;
    const rights = [access, allowedEntities, deniedEntities, deniedFields, allowedTenants];
    const caller = await digestOf(JSON.stringify([previews.owner, token, rights]));
    return new KeptJob(previews.values, caller, `job ${await digestOf(`${caller} ${id}`)}`, id);
  }

  async read(): Promise<Job | undefined> {
    const text = await this.values.get(this.key);
    return text === undefined ? undefined : openedJob(this.id, text);
  }

  async write(job: Job): Promise<void> {
    await this.values.set(this.key, await sealedJob(this.id, job), SECONDS);
  }

  /** Cancels each job of the call, since a repeat would finish what the first one left. */
  cancel({ call }: Job): Promise<void> {
    return this.values.set(`cancelled ${this.caller} ${call}`, crypto.randomUUID(), SECONDS);
  }

  /** It changes at each cancellation of the call. */
  lastCancellation({ call }: Job): Promise<string | undefined> {
    return this.values.get(`cancelled ${this.caller} ${call}`);
  }

  /** The first reply counts. */
  async reply({ number }: Question, reply: Reply): Promise<void> {
    await this.values.add(`${this.key} reply ${number}`, JSON.stringify(reply), SECONDS);
  }

  async replyTo({ number }: Question): Promise<Reply | undefined> {
    const text = await this.values.get(`${this.key} reply ${number}`);
    return text === undefined ? undefined : replyShape.parse(JSON.parse(text));
  }
}
