import { Args } from '@oclif/core';
import { invalidArgument } from '../../../domain/base/errors.js';
import { originOf } from '../../../domain/core/settings/origins.js';
import { GLOBAL_FLAGS } from './flags.js';
import type { Io } from './io.js';
import { SuppaCommand, type Runnable } from './suppa-command.js';

const FLAGS = { tenant: GLOBAL_FLAGS.tenant };

export function connectCommand(
  connect: (io: Io, url: URL, tenant: string | undefined) => Promise<void>,
): Runnable {
  return class extends SuppaCommand {
    static override summary = "Bridge a host on stdio to a team's server, with your stored token.";
    static override description = 'SUPPA_TRUSTED_ENDPOINTS must name the URL.';
    static override args = {
      url: Args.string({ required: true, description: 'Of a server that runs with --http' }),
    };
    static override flags = FLAGS;
    static override examples = ['suppa connect https://mcp.example.com/mcp --tenant acme'];

    async run(): Promise<void> {
      const at = this.argv.findIndex(
        (word, place) => !word.startsWith('-') && this.argv[place - 1] !== '--tenant',
      );
      const [url = ''] = at === -1 ? [] : this.argv.splice(at, 1);
      const { tenant } = await this.readFlags(FLAGS);
      if (!url.includes('://') || originOf(url) === undefined) {
        throw invalidArgument(
          'connect needs the URL of a server.',
          'Give an https URL with no user name. Plain http works on loopback only.',
        );
      }
      await connect(this.io, new URL(url), tenant);
    }
  };
}
