import * as z from 'zod';
import { SuppaError } from '../../../domain/base/errors.js';
import { fold } from '../../../domain/base/text/names.js';
import { nearestByWord } from '../../../domain/base/text/nearest.js';
import { quote } from '../../../domain/base/text/quote.js';
import type { Owner } from '../../../domain/ports/consent.js';
import type { TeamAdministration, TeamMember } from '../../../domain/ports/team-administration.js';
import { hostNameOf } from './client-rules.js';
import { accessIn } from './scopes.js';
import type { SealedValues } from './sealed-values.js';
import { BLOCK, idOf, LAST_USE, readSignIn, SIGN_IN, type SignIns } from './sign-ins.js';

const grantShape = z.object({
  clientId: z.string(),
  iat: z.number(),
  resources: z.record(z.string(), z.string()),
});
const clientShape = z.object({ client_name: z.string().optional() });

/** A sign-in, with what is known of its grant. It has none while the person has yet to answer. */
type Entry = { id: string | undefined; owner: Owner; member: TeamMember | undefined };

/** Who is connected, read from the store itself, so that no index can fall behind it. */
export class TeamRoster implements TeamAdministration {
  constructor(
    private readonly values: SealedValues,
    private readonly signIns: SignIns,
  ) {}

  async list(): Promise<TeamMember[]> {
    return membersOf(await this.entries());
  }

  async revoke(
    person: string,
    { isBlocked, isConfirmed }: Record<'isBlocked' | 'isConfirmed', boolean>,
  ): Promise<TeamMember[]> {
    const all = await this.entries();
    const stranger =
      isBlocked && /^[1-9]\d*$/.test(person)
        ? { key: `user ${person}`, name: `User ${person}` }
        : undefined;
    const owner = ownerNamed(all, person, stranger);
    const own = (entries: Entry[]): Entry[] =>
      entries.filter((entry) => entry.owner.key === owner.key);
    if (isConfirmed && isBlocked) await this.signIns.block(owner);
    // Read again, since the person may have connected once more before the block.
    if (isConfirmed) await this.end(own(await this.entries()));
    const isNewBlock = isBlocked && own(all).every(({ id }) => id !== undefined);
    return membersOf([...own(all), ...(isNewBlock ? [blockOf(owner)] : [])]);
  }

  async enforceBlocks(): Promise<void> {
    const all = await this.entries();
    const blocked = all.flatMap(({ id, owner }) => (id === undefined ? owner.key : []));
    await this.end(all.filter(({ owner }) => blocked.includes(owner.key)));
  }

  async unblock(person: string, isConfirmed: boolean): Promise<TeamMember[]> {
    const blocks = (await this.entries()).filter(({ id }) => id === undefined);
    const owner = ownerNamed(blocks, person);
    if (isConfirmed) await this.signIns.unblock(owner);
    return membersOf(blocks.filter((entry) => entry.owner.key === owner.key));
  }

  private async end(entries: Entry[]): Promise<void> {
    for (const { id, member } of entries)
      if (id !== undefined)
        await this.signIns.end(id, 'revoked_by_administrator', member?.host ?? undefined);
  }

  private async entries(): Promise<Entry[]> {
    const kinds = new Map(
      [SIGN_IN, LAST_USE, BLOCK, 'Grant', 'Client'].map((kind) => [
        kind,
        new Map<string, string>(),
      ]),
    );
    let isEmpty = true;
    for await (const { key, value } of this.values.entries()) {
      const [kind = ''] = key.split(' ', 1);
      kinds.get(kind)?.set(key.slice(kind.length + 1), value);
      isEmpty = false;
    }
    if (isEmpty) throw noServerHere();
    const of = (kind: string): Map<string, string> => kinds.get(kind) ?? new Map<string, string>();
    const connections = [...of(SIGN_IN)].map(([id, text]): Entry => {
      const { owner, host } = readSignIn(text);
      const grant = grantShape.safeParse(JSON.parse(of('Grant').get(id) ?? 'null')).data;
      if (!grant) return { id, owner, member: undefined };
      const client = clientShape.parse(JSON.parse(of('Client').get(grant.clientId) ?? '{}'));
      const member = {
        person: owner.name,
        id: idOf(owner),
        host: host ?? hostNameOf(grant.clientId, client.client_name),
        access: accessIn(Object.values(grant.resources).join(' ')),
        connected: new Date(grant.iat * 1000).toISOString(),
        last_use: of(LAST_USE).get(id) ?? null,
      };
      return { id, owner, member };
    });
    return [...connections, ...[...of(BLOCK)].map(([key, name]) => blockOf({ key, name }))];
  }
}

const blockOf = (owner: Owner): Entry => ({
  id: undefined,
  owner,
  member: {
    person: owner.name,
    id: idOf(owner),
    host: null,
    access: 'blocked',
    connected: null,
    last_use: null,
  },
});

const membersOf = (entries: Entry[]): TeamMember[] =>
  entries
    .flatMap(({ member }) => member ?? [])
    .sort(
      (a, b) =>
        a.person.localeCompare(b.person) || (a.connected ?? '').localeCompare(b.connected ?? ''),
    );

/** An empty list would pass for a team that nobody is connected to. */
export const noServerHere = (): SuppaError =>
  new SuppaError(
    'invalid_setting',
    'No team server has run with these settings.',
    "Give the server's own SUPPA_BASE_URL, SUPPA_PUBLIC_URL and SUPPA_HTTP_SECRET, and its SUPPA_REDIS_URL or SUPPA_MCP_HOME.",
  );

/** By the id, or by the whole name: ending the wrong person's access is worse than typing more. */
function ownerNamed(entries: Entry[], typed: string, stranger?: Owner): Owner {
  const owners = [...new Map(entries.map(({ owner }) => [owner.key, owner])).values()];
  const [found = stranger, ...others] = owners.filter(
    (owner) => idOf(owner) === typed || fold(owner.name) === fold(typed),
  );
  if (found && others.length === 0) return found;
  if (found)
    throw new SuppaError(
      'ambiguous',
      `${quote(typed)} is the name of ${[found, ...others].map(idOf).join(' and ')}.`,
      'Give the id.',
    );
  throw new SuppaError(
    'not_found',
    `The list has nobody called ${quote(typed)}.${nearestByWord(
      typed,
      owners.map(({ name }) => name),
    )}`,
    'Give a whole name or an id from suppa team list.',
  );
}
