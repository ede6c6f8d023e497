import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { invalidArgument, SuppaError } from '../../../domain/base/errors.js';
import { quote } from '../../../domain/base/text/quote.js';
import type { Answer } from '../../../domain/core/call/answer.js';
import { isWrite, refusal } from '../../../domain/core/settings/policy.js';
import { BARE_NAMES, withNotesInside } from './bare-names.js';
import type { Route } from './card-facts.js';
import { FIND_TOOLS, READ, SAVE, WRITE } from './compact-tools.js';
import { operationOf, type ListedTool } from './listed-tool.js';
import { UnlistedTools } from './unlisted-tools.js';

/** What a server offers, once the settings have had their say. */
export interface Offer {
  tools: ListedTool[];
  /** By operation, why one is neither listed nor callable although the policy would let it run. */
  withheld: Map<string, string>;
  /** Chooses the tools of a short listing, whose runners reach the others. Unset: all are listed. */
  isListed: ((tool: ListedTool) => boolean) | undefined;
}

type Run = (route: Route, args: Record<string, unknown>) => Promise<Answer>;

/** Lists an offer's tools, and takes a call of one to its operation. */
export class Toolbox {
  readonly listed: Pick<ListedTool, 'tool' | 'card'>[];
  /** The operations that are turned off. */
  readonly withheld: string[];
  readonly unlisted: UnlistedTools;
  private readonly writer: Tool;

  constructor(
    private readonly offer: Offer,
    { listsBareNames = false } = {},
  ) {
    this.withheld = [...offer.withheld.keys()];
    this.writer = offer.tools.some(isWrite) ? WRITE : SAVE;
    const { tools, isListed } = offer;
    const others = isListed ? tools.filter((listed) => !isListed(listed)) : [];
    this.unlisted = new UnlistedTools(others, this.writer.name);
    const needsWriter = tools.some(({ tool }) => !tool.annotations?.readOnlyHint);
    const runners = [FIND_TOOLS, READ, ...(needsWriter ? [this.writer] : [])];
    const prefixed = isListed
      ? [
          ...runners.map((tool) => ({ tool: this.unlisted.described(tool) })),
          ...tools.filter(isListed),
        ]
      : tools;
    const bare = (listsBareNames ? BARE_NAMES : []).flatMap((name) => {
      const offered = this.offered(name);
      return offered ? { tool: { ...offered.tool, name } } : [];
    });
    this.listed = [...prefixed, ...bare];
  }

  offered(operation: string): ListedTool | undefined {
    return this.offer.tools.find(({ tool }) => operationOf(tool.name) === operation);
  }

  /** By the name that a host calls. A tool that is not listed answers to its name too. */
  named(name: string): Pick<ListedTool, 'tool' | 'card'> | undefined {
    return [...this.listed, ...this.offer.tools].find(({ tool }) => tool.name === name);
  }

  /** How a host reaches an operation, if it is offered. */
  routeTo(operation: string): Route | undefined {
    const offered = this.offered(operation);
    if (!offered) return undefined;
    const isRunner = !this.listed.includes(offered);
    const runner = offered.tool.annotations?.readOnlyHint ? READ : this.writer;
    return { operation, tool: (isRunner ? runner : offered.tool).name, isRunner };
  }

  async call(tool: string, args: Record<string, unknown>, run: Run): Promise<Answer> {
    const { tools, isListed } = this.offer;
    const hasRunners = isListed !== undefined;
    const isRunner = hasRunners && [READ, WRITE, SAVE].some(({ name }) => name === tool);
    const call = isRunner
      ? (await import('./compact-call.js')).innerCall(args)
      : { name: operationOf(tool), args };
    const route = { operation: call.name, tool, isRunner };
    if (hasRunners && tool === FIND_TOOLS.name) {
      const { findTools } = await import('./find-tools.js');
      return findTools(tools, args, this.writer.name);
    }
    const why = this.offer.withheld.get(call.name);
    if (why !== undefined) throw refusal(why);
    if (isRunner && tool === READ.name) this.assertOnlyReads(call.name);
    const answer = await run(route, call.args);
    return BARE_NAMES.includes(tool) ? withNotesInside(answer) : answer;
  }

  /** A host may have approved `suppa_read` for good, so it runs only what is known to read. */
  private assertOnlyReads(name: string): void {
    const listed = this.offered(name);
    if (listed?.tool.annotations?.readOnlyHint) return;
    if (listed)
      throw invalidArgument(`${name} does more than read.`, `Run it with ${this.writer.name}.`);
    throw new SuppaError(
      'unknown_operation',
      `There is no tool ${quote(name)} here that reads.`,
      `Look for it with ${FIND_TOOLS.name}.`,
    );
  }
}
