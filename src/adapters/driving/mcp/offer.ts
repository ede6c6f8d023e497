import { SuppaError } from '../../../domain/base/errors.js';
import { nearestHint } from '../../../domain/base/text/nearest.js';
import { quote } from '../../../domain/base/text/quote.js';
import { ENTITY_TOOLSET } from '../../../domain/core/call/toolsets.js';
import { forbiddingSetting, type Policy } from '../../../domain/core/settings/policy.js';
import { DAILY_TOOLS } from './daily-tools.js';
import { operationOf, type ListedTool } from './listed-tool.js';
import type { Offer } from './toolbox.js';

export interface OfferRules {
  /** As in SUPPA_TOOLSETS. */
  toolsets: string[];
  /** The tools of plugins and the typed ones. The user asked for them, so `daily` lists them. */
  added: ListedTool[];
  policy: Policy;
  hasJournal: boolean;
  /** Many people reach the server over HTTP. */
  isShared: boolean;
  /** They sign in to it, and each has a journal. */
  signsIn?: boolean;
}

const SHORT_LISTINGS = ['compact', 'daily'];

function chosenToolsets(names: string[], listing: ListedTool[]): Set<string> {
  const known = [...new Set(listing.map(({ toolset }) => toolset))];
  const chosen = names
    .filter((name) => !SHORT_LISTINGS.includes(name))
    .map((name) => name.replaceAll('_', '-'));
  const stranger = chosen.find((name) => name !== 'all' && !known.includes(name));
  if (stranger !== undefined) {
    throw new SuppaError(
      'invalid_setting',
      `SUPPA_TOOLSETS names ${quote(stranger)}.${nearestHint(stranger, known)}`,
      `Set it to daily, all, compact, or some of: ${known.join(', ')}.`,
    );
  }
  // Typed tools have a setting of their own.
  return new Set(
    chosen.length === 0 || chosen.includes('all') ? known : ['session', ENTITY_TOOLSET, ...chosen],
  );
}

/** A plugin that does not say where its arguments are listed is judged by their names. */
const LOCAL_BY_NAME = ['file_path', 'output_path', 'overwrite'];

function asShared(listed: ListedTool): ListedTool {
  const tool = listed.sharedTool ?? listed.tool;
  const unlisted = ['tenant', ...(listed.sharedTool ? [] : LOCAL_BY_NAME)];
  const properties = Object.fromEntries(
    Object.entries(tool.inputSchema.properties ?? {}).filter(([name]) => !unlisted.includes(name)),
  );
  return { ...listed, tool: { ...tool, inputSchema: { ...tool.inputSchema, properties } } };
}

/** Which tools a short listing has. Nothing, if SUPPA_TOOLSETS asks for no short one. */
export function shortListing(toolsets: string[], added: ListedTool[]): Offer['isListed'] {
  if (toolsets.includes('compact')) return ({ alwaysListed = false }) => alwaysListed;
  if (!toolsets.includes('daily') || toolsets.includes('all')) return undefined;
  const names = [...DAILY_TOOLS, ...added.map(({ tool }) => operationOf(tool.name))];
  return ({ tool, alwaysListed = false }) => alwaysListed || names.includes(operationOf(tool.name));
}

export function offerOf(builtIn: ListedTool[], rules: OfferRules): Offer {
  const { added, policy, hasJournal, isShared } = rules;
  const listing = [...builtIn, ...added];
  const toolsets = chosenToolsets(rules.toolsets, listing);

  function whyWithheld({ toolset, needs = [] }: ListedTool, name: string): string | undefined {
    // Whatever it needs would be the server's own, and not the caller's.
    if (isShared && needs.some((need) => need !== 'journal' || !rules.signsIn))
      return `${name} is off on a server that runs with --http.`;
    if (!hasJournal && needs.includes('journal')) return `SUPPA_JOURNAL=false turns ${name} off.`;
    return toolsets.has(toolset)
      ? undefined
      : `SUPPA_TOOLSETS does not include ${toolset}, which has ${name}.`;
  }
  const offer: Offer = {
    tools: [],
    withheld: new Map(),
    isListed: shortListing(rules.toolsets, added),
  };
  for (const listed of listing) {
    const name = operationOf(listed.tool.name);
    const why = whyWithheld(listed, name);
    if (why !== undefined) offer.withheld.set(name, why);
    // The pipeline refuses what the mode forbids, and logs the attempt.
    else if (!forbiddingSetting(listed, policy))
      offer.tools.push(isShared ? asShared(listed) : listed);
  }
  return offer;
}
