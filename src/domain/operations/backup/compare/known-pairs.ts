import * as z from 'zod';
import { textAt } from '../../../base/json.js';
import type { Row } from '../../../ports/records-api.js';
import type { Backup } from '../../snapshots/backup.js';
import type { Snapshot } from '../../snapshots/snapshot.js';

const VERSION = 1;
const KEPT_SECONDS = 365 * 86_400;
const keptShape = z.object({
  version: z.literal(VERSION),
  pairs: z.record(z.string(), z.string()),
});

/** With its time of creation, since a tenant that was set up anew gives the same ids to other records. */
export const identityOf = ({ id, createdAt }: Row): string => `${id} ${textAt(createdAt) ?? ''}`;

/** What earlier restores made of a tenant's records, so that one which was edited since is still known. */
export class KnownPairs {
  constructor(
    private readonly before: Backup,
    private readonly after: Snapshot,
  ) {}

  /** By each record's identity in the backup, that of its counterpart. */
  async of(entity: string): Promise<Map<string, string>> {
    const text = await this.before.context.previews.values.get(this.keyOf(entity));
    return new Map(
      Object.entries(text === undefined ? {} : keptShape.parse(JSON.parse(text)).pairs),
    );
  }

  async add(entity: string, more: Map<string, string>): Promise<void> {
    if (more.size === 0) return;
    const pairs = Object.fromEntries([...(await this.of(entity)), ...more]);
    const text = JSON.stringify({ version: VERSION, pairs });
    await this.before.context.previews.values.set(this.keyOf(entity), text, KEPT_SECONDS);
  }

  private keyOf(entity: string): string {
    return `pairs ${this.before.context.tenant.origin} ${this.after.context.tenant.origin} ${entity}`;
  }
}
