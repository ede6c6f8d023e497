import { SuppaError } from '../../../domain/base/errors.js';
import { nearestHint } from '../../../domain/base/text/nearest.js';
import { quote } from '../../../domain/base/text/quote.js';
import { ENTITY_TOOLSET } from '../../../domain/core/operation/toolsets.js';
import { forbiddingSetting } from '../../../domain/core/policy/policy.js';
import { coreSettings, type Settings } from '../../../settings/settings.js';
import { operationOf, type ListedTool } from './listed-tool.js';
import type { Offer } from './toolbox.js';

const JOURNAL_TOOLS = ['list_changes', 'undo'];

/** They use the sign-ins, the files or the 1.0 key of the server's machine, which are not the caller's. */
const NOT_SHARED =
  `login logout use_tenant list_tenants health_check diagnostics list_changes undo attach_file
  attach_file_to_record download_file download_files_zip import_records export_records diff_schemas validate_entity_code`.split(
    /\s+/,
  );

function chosenToolsets({ SUPPA_TOOLSETS: names }: Settings, listing: ListedTool[]): Set<string> {
  const known = [...new Set(listing.map(({ toolset }) => toolset))];
  const chosen = names
    .filter((name) => name !== 'compact')
    .map((name) => name.replaceAll('_', '-'));
  const stranger = chosen.find((name) => name !== 'all' && !known.includes(name));
  if (stranger !== undefined) {
    throw new SuppaError(
      'invalid_setting',
      `SUPPA_TOOLSETS names ${quote(stranger)}.${nearestHint(stranger, known)}`,
      `Set it to all, compact, or some of: ${known.join(', ')}.`,
    );
  }
  // Typed tools have a setting of their own.
  return new Set(
    chosen.length === 0 || chosen.includes('all') ? known : ['session', ENTITY_TOOLSET, ...chosen],
  );
}

function withoutLocalArguments(listed: ListedTool): ListedTool {
  const { tool } = listed;
  const { tenant, file_path, output_path, overwrite, ...properties } =
    tool.inputSchema.properties ?? {};
  return { ...listed, tool: { ...tool, inputSchema: { ...tool.inputSchema, properties } } };
}

/** `isShared` is for a server that many people reach over HTTP. */
export function offerOf(settings: Settings, listing: ListedTool[], isShared: boolean): Offer {
  const toolsets = chosenToolsets(settings, listing);
  const policy = coreSettings(settings);
  function whyWithheld({ toolset }: ListedTool, name: string): string | undefined {
    if (isShared && (NOT_SHARED.includes(name) || toolset === 'migration'))
      return `${name} is off on a server that runs with --http.`;
    if (!settings.SUPPA_JOURNAL && JOURNAL_TOOLS.includes(name))
      return `SUPPA_JOURNAL=false turns ${name} off.`;
    return toolsets.has(toolset)
      ? undefined
      : `SUPPA_TOOLSETS does not include ${toolset}, which has ${name}.`;
  }
  const offer: Offer = {
    tools: [],
    withheld: new Map(),
    compact: settings.SUPPA_TOOLSETS.includes('compact'),
  };
  for (const listed of listing) {
    const name = operationOf(listed.tool.name);
    const why = whyWithheld(listed, name);
    if (why !== undefined) offer.withheld.set(name, why);
    // The pipeline refuses what the mode forbids, and logs the attempt.
    else if (!forbiddingSetting(listed, policy))
      offer.tools.push(isShared ? withoutLocalArguments(listed) : listed);
  }
  return offer;
}
