import type { JsonObject } from '../../../../domain/base/json.js';
import { CURRENT_USER, where } from '../../../../domain/platform/filters.js';
import { withTieBreak } from '../../../../domain/platform/order.js';
import type { Query, Row } from '../../../../domain/ports/records-api.js';
import type { SuppaApi } from '../../../../domain/ports/suppa-api.js';
import { wireRows } from '../replies.js';
import type { Channel } from '../tenant-client.js';
import { CannotCheck, need, verify } from './findings.js';
import { Scratch, SCRATCH } from './scratch.js';

/** The largest id that a Postgres integer holds, which no row will have. */
export const NO_SUCH_ID = 2 ** 31 - 1;

/** What a check may do on a tenant: through the adapter, or raw to see what the adapter hides. */
export class Probe {
  private readonly space: Scratch;
  private prepared: Promise<Scratch> | undefined;

  constructor(
    readonly api: SuppaApi,
    readonly channel: Channel,
  ) {
    this.space = new Scratch(api);
  }

  /** In the order of their ids. */
  rows(entity: string, query: Partial<Query> = {}, limit = 3): Promise<Row[]> {
    const whole = { fields: {}, order: withTieBreak(), ...query };
    return this.api.records.search(entity, whole, { limit, offset: 0 });
  }

  rawRows(entity: string, body: JsonObject): Promise<Row[]> {
    const whole = {
      conditions: { operator: 'and', filters: [] },
      fields: { id: true },
      limit: 1,
      ...body,
    };
    return this.channel.send({
      route: 'select',
      params: { entity },
      body: whole,
      reply: wireRows,
      untrimmed: true,
    });
  }

  /** Every tenant has users, so reading checks look at them. */
  async user(): Promise<Row> {
    const query = {
      fields: { fullName: true as const },
      filters: [where('fullName', 'is not null')],
    };
    return need((await this.rows('Users', query, 1))[0], 'This token sees no user.');
  }

  async caller(): Promise<Row> {
    if ((await this.api.identify()).kind !== 'user')
      throw new CannotCheck('An integrator key is no user.');
    const [user, ...others] = await this.rows(
      'Users',
      { filters: [where('id', '=', CURRENT_USER)] },
      1,
    );
    verify(user && others.length === 0, `${CURRENT_USER} did not match one user.`);
    return user;
  }

  scratch(): Promise<Scratch> {
    return (this.prepared ??= this.space.prepare());
  }

  async scratchRow(id: number, query: Partial<Query> = {}): Promise<Row | undefined> {
    return (await this.rows(SCRATCH, { ...query, filters: [where('id', '=', id)] }, 1))[0];
  }

  cleanUp(): Promise<void> {
    return this.space.cleanUp();
  }
}
