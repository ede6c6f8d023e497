import { Flags } from '@oclif/core';
import { printed } from './formats.js';
import { HOSTS, type Launch } from './hosts.js';
import type { Io } from './io.js';
import { tell } from './report.js';
import { SuppaCommand, type Runnable } from './suppa-command.js';

const FLAGS = {
  host: Flags.option({
    options: HOSTS,
    required: true,
    summary: 'The program that is to start the server',
  })(),
  tenant: Flags.string({ summary: 'Alias, host or URL of the tenant; SUPPA_BASE_URL by default' }),
  sandbox: Flags.boolean({ exclusive: ['tenant'], summary: 'Serve made-up data, with no sign-in' }),
  name: Flags.string({
    summary: "The server's name in the configuration: suppa, or suppa-sandbox",
  }),
  config: Flags.string({ summary: "The file to edit, if not the host's usual one" }),
  'dry-run': Flags.boolean({ aliases: ['dry_run'], summary: 'Show the entry, and write nothing' }),
};

export function initCommand(
  launchFor: (io: Io, tenant: string | undefined) => Promise<Launch>,
): Runnable {
  return class extends SuppaCommand {
    static override summary = "Add this install to a host's MCP configuration.";
    static override description = 'Everything else in the file is kept. No token is written.';
    static override flags = FLAGS;
    static override examples = [
      'suppa init --host claude-desktop --tenant acme',
      'suppa init --host vscode --dry-run',
    ];

    async run(): Promise<void> {
      const {
        host,
        tenant,
        sandbox,
        name,
        config,
        'dry-run': isDryRun,
      } = await this.readFlags(FLAGS);
      const launch = await launchFor(this.io, tenant);
      const { addToHost } = await import('./host-config.js');
      const result = await addToHost({
        host,
        name: name ?? (sandbox ? 'suppa-sandbox' : 'suppa'),
        path: config,
        launch: sandbox ? { ...launch, args: [...launch.args, '--sandbox'] } : launch,
        isDryRun,
      });
      this.io.stdout.write(await printed(this.io, result, { pretty: true }));
      const signIn = sandbox ? '' : ', then ask the agent to sign in, or run suppa login';
      tell(this.io, [isDryRun ? 'Nothing was written.' : `Restart ${host}${signIn}.`]);
    }
  };
}
