import { Help, type Command } from '@oclif/core';
import { TOOLSETS } from '../../../domain/core/call/toolsets.js';

const OTHERS = 'set-up and tools';

const toolsetOf = (command: Command.Loadable): string =>
  typeof command.toolset === 'string' ? command.toolset : OTHERS;

/** Lists the commands by toolset. */
export class GroupedHelp extends Help {
  protected override async showRootHelp(): Promise<void> {
    const commands = this.config.commands.filter(
      ({ id, hidden, aliases }) =>
        !hidden && !aliases.includes(id) && !/^(plugins|autocomplete):/.test(id),
    );
    const toolsets = new Set([
      ...TOOLSETS,
      ...commands.map(toolsetOf).filter((name) => name !== OTHERS),
      OTHERS,
    ]);
    this.log(`${this.formatRoot()}\n`);
    for (const toolset of toolsets) {
      const rows = commands
        .filter((command) => toolsetOf(command) === toolset)
        .map((command) => [
          [command.id.replace(':', ' '), ...(command.toolset ? command.aliases : [])].join(', '),
          this.summary(command),
        ]);
      const list = this.renderList(rows, {
        indentation: 2,
        spacer: '\n',
        stripAnsi: this.opts.stripAnsi,
      });
      if (rows.length > 0) this.log(`${this.section(toolset.toUpperCase(), list)}\n`);
    }
    this.log('Run `suppa help <command>` for its flags and an example.');
  }
}
