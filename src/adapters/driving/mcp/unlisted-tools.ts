import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { SuppaError } from '../../../domain/base/errors.js';
import { FIND_TOOLS, READ } from './compact-tools.js';
import { COMMON_TOOLS } from './daily-tools.js';
import { operationOf, type ListedTool } from './listed-tool.js';

/** A name of one word, such as `version`, counts only where a sentence tells to call it. */
const TOOL_NAME = /\b[a-z][a-z\d]*(?:_[a-z\d]+)+\b|(?<=\b(?:[Cc]all|[Rr]un|[Uu]se|with) )[a-z]+\b/g;

/** The toolsets whose own names would not tell an agent what is in them. */
const AREAS: Record<string, string> = {
  session: 'diagnostics',
  find: 'recent activity and the trash',
  bulk: 'import, export and batches',
  analysis: 'reports',
  backup: 'backups',
};

/** The tools that a short listing leaves out, and the words that lead an agent to them. */
export class UnlistedTools {
  /** `writer` runs those that do more than read. */
  constructor(
    private readonly tools: ListedTool[],
    private readonly writer: string,
  ) {}

  /** For the server's instructions. */
  notice(): string | undefined {
    if (this.tools.length === 0) return undefined;
    const areas = new Set(this.tools.map(({ toolset }) => AREAS[toolset] ?? toolset));
    const runners = new Set(this.tools.map((listed) => this.runnerOf(listed)));
    return `More tools are not listed, for: ${[...areas].join('; ')}. Look one up with ${FIND_TOOLS.name}, and run it with ${[...runners].sort().join(' or ')}.`;
  }

  /** A runner, with the common tools that it runs here. A shared server lacks some arguments. */
  described(runner: Tool): Tool {
    const calls = this.tools.flatMap((listed) => {
      const { name, inputSchema } = listed.tool;
      const main = COMMON_TOOLS[operationOf(name)]?.split(' ').filter(Boolean);
      const isHere = main?.every((argument) => argument in (inputSchema.properties ?? {}));
      return main && isHere && this.runnerOf(listed) === runner.name
        ? `${operationOf(name)}(${main.join(',')})`
        : [];
    });
    if (calls.length === 0) return runner;
    return {
      ...runner,
      description: `${runner.description ?? ''} No need to look these up: ${calls.join(' ')}`,
    };
  }

  /** `text`, and how to run each unlisted tool that it names. */
  explainedIn(text: string): string {
    const names = text.match(TOOL_NAME)?.map(operationOf) ?? [];
    const ways = this.tools
      .filter(({ tool }) => names.includes(operationOf(tool.name)))
      .map((listed) => `${operationOf(listed.tool.name)} with ${this.runnerOf(listed)}`);
    if (ways.length === 0) return text;
    return `${text} Not in your list of tools: run ${ways.join(', ')}. ${FIND_TOOLS.name} gives the arguments.`;
  }

  /** The failure, with a `next` that an agent can follow from the short listing. */
  explained({ code, message, next }: SuppaError): SuppaError {
    const isLost = code === 'unknown_operation' && this.tools.length > 0;
    const way = isLost ? `Look for it with ${FIND_TOOLS.name}, by query.` : this.explainedIn(next);
    return new SuppaError(code, message, way);
  }

  private runnerOf({ tool }: ListedTool): string {
    return tool.annotations?.readOnlyHint ? READ.name : this.writer;
  }
}
