import { Args, Flags } from '@oclif/core';
import { invalidArgument } from '../../../domain/base/errors.js';
import type { TeamAdministration, TeamMember } from '../../../domain/ports/team-administration.js';
import { EXIT } from './exit-code.js';
import { GLOBAL_FLAGS } from './flags.js';
import { printed } from './formats.js';
import type { Io } from './io.js';
import { tell } from './report.js';
import { SuppaCommand, type Runnable } from './suppa-command.js';

/** Runs `work` on the state of the server that the settings name. */
export type WithTeam = (
  io: Io,
  tenant: string | undefined,
  work: (team: TeamAdministration) => Promise<TeamMember[]>,
) => Promise<TeamMember[]>;

const LIST_FLAGS = {
  tenant: Flags.string({ summary: "The server's own --tenant, if it has one" }),
  format: GLOBAL_FLAGS.format,
  pretty: GLOBAL_FLAGS.pretty,
};
const UNBLOCK_FLAGS = {
  ...LIST_FLAGS,
  confirm: Flags.boolean({
    aliases: ['yes'],
    default: false,
    summary: 'Do it, instead of showing whom it concerns',
  }),
};
const REVOKE_FLAGS = {
  ...UNBLOCK_FLAGS,
  block: Flags.boolean({ default: false, summary: 'Also keep them from signing in again' }),
};

const PERSON = {
  person: Args.string({
    required: true,
    description: 'A whole name or an id, as in suppa team list',
  }),
};
const WHERE = "Run it with the server's own settings, on its folder or its Redis.";

/** Takes the person out of `argv`, and leaves the flags. */
function takePerson(argv: string[]): string {
  const at = argv.findIndex(
    (word, place) =>
      !word.startsWith('-') && !['--tenant', '--format'].includes(argv[place - 1] ?? ''),
  );
  const [person] = at === -1 ? [] : argv.splice(at, 1);
  if (person) return person;
  throw invalidArgument('No person is named.', 'Give a whole name or an id from suppa team list.');
}

function conclude(io: Io, isConfirmed: boolean, done: string): void {
  tell(io, [isConfirmed ? done : 'Nothing was changed. Add --confirm to apply.']);
  if (!isConfirmed) io.exitCode = EXIT.notDone;
}

export function teamCommands(withTeam: WithTeam): Record<string, Runnable> {
  class List extends SuppaCommand {
    static override summary = "List who is connected to a team's server, and who is blocked.";
    static override description = WHERE;
    static override flags = LIST_FLAGS;
    static override examples = ['suppa team list'];

    async run(): Promise<void> {
      const { tenant, ...layout } = await this.readFlags(LIST_FLAGS);
      this.io.stdout.write(
        await printed(this.io, await withTeam(this.io, tenant, (team) => team.list()), layout),
      );
    }
  }

  class Revoke extends SuppaCommand {
    static override summary = "End a person's connections to a team's server.";
    static override description = WHERE;
    static override args = PERSON;
    static override flags = REVOKE_FLAGS;
    static override examples = ['suppa team revoke "Anna Bondar" --block --confirm'];

    async run(): Promise<void> {
      const person = takePerson(this.argv);
      const { tenant, confirm, block, ...layout } = await this.readFlags(REVOKE_FLAGS);
      const ended = await withTeam(this.io, tenant, (team) =>
        team.revoke(person, { isBlocked: block, isConfirmed: confirm }),
      );
      this.io.stdout.write(await printed(this.io, ended, layout));
      const connections = ended.filter(({ access }) => access !== 'blocked');
      const next =
        connections.length < ended.length
          ? 'They cannot sign in until suppa team unblock.'
          : 'They can sign in again, unless you add --block.';
      conclude(this.io, confirm, `Connections ended: ${connections.length}. ${next}`);
    }
  }

  class Unblock extends SuppaCommand {
    static override summary = "Let a blocked person sign in to a team's server again.";
    static override description = WHERE;
    static override args = PERSON;
    static override flags = UNBLOCK_FLAGS;
    static override examples = ['suppa team unblock "Anna Bondar" --confirm'];

    async run(): Promise<void> {
      const person = takePerson(this.argv);
      const { tenant, confirm, ...layout } = await this.readFlags(UNBLOCK_FLAGS);
      const lifted = await withTeam(this.io, tenant, (team) => team.unblock(person, confirm));
      this.io.stdout.write(await printed(this.io, lifted, layout));
      conclude(this.io, confirm, 'The block is lifted.');
    }
  }
  return { 'team:list': List, 'team:revoke': Revoke, 'team:unblock': Unblock };
}
