import type { ListedTool } from '../adapters/driving/mcp/listed-tool.js';
import type { McpServerParts } from '../adapters/driving/mcp/mcp-server.js';
import { toSuppaError, type SuppaError } from '../domain/errors.js';
import { forbiddingSetting } from '../domain/governance/policy.js';
import { outdatedNotice } from '../domain/session/outdated.js';
import { clip } from '../domain/text/quote.js';
import type { Wiring } from './container.js';
import { PACKAGE } from './package-info.js';
import type { SandboxKeys } from './sandbox-core.js';
import { coreSettings, type Settings } from './settings.js';

const DEFAULT_MAX_RECORDS = 500;
const JOURNAL_TOOLS = ['suppa_list_changes', 'suppa_undo'];

export interface McpLaunch {
  listing: ListedTool[];
  /** The tenant that `--tenant` pins. */
  tenant?: string | undefined;
  /** Starts an embedded tenant, whose address and token then replace those in the settings. */
  sandbox?: (() => Promise<SandboxKeys>) | undefined;
  /** The newest release that an earlier check found. */
  latest?: string | undefined;
  wiring?: Wiring;
}

export function mcpParts(settings: Settings, launch: McpLaunch): McpServerParts {
  const policy = coreSettings(settings);
  const allowed = launch.listing.filter(
    (listed) =>
      !forbiddingSetting(listed, policy) &&
      (settings.SUPPA_JOURNAL || !JOURNAL_TOOLS.includes(listed.tool.name)),
  );
  return {
    ...PACKAGE,
    tools: allowed.map(({ tool }) => tool),
    notices: [
      outdatedNotice(PACKAGE, launch.latest),
      policy.mode === 'readonly' && 'This server is read-only (SUPPA_MODE).',
      policy.confirm === 'person' && 'A person is asked before each write (SUPPA_CONFIRM).',
      launch.sandbox && 'This is a sandbox: its data is made up, and lost on exit.',
    ].filter((notice) => typeof notice === 'string'),
    callOptions: {
      tenant: launch.tenant,
      maxRecords: settings.SUPPA_MAX_RECORDS ?? DEFAULT_MAX_RECORDS,
      maxChars: settings.SUPPA_MAX_RESULT_CHARS,
    },
    answerSeconds: settings.SUPPA_CONFIRM_TIMEOUT,
    async loadCore() {
      if (!launch.sandbox)
        return (await import('./container.js')).wire(settings, launch.wiring)('core');
      return (await import('./sandbox-core.js')).sandboxCore(settings, await launch.sandbox());
    },
  };
}

/** A host shows a server that exits only as "disconnected", so it stays up and says what is wrong. */
export function misconfiguredParts(error: unknown, listing: ListedTool[]): McpServerParts {
  const failure: SuppaError = toSuppaError(error);
  return {
    ...PACKAGE,
    tools: listing.map(({ tool }) => tool),
    notices: [
      clip(`Every call fails until this is mended: ${failure.message} ${failure.next}`, 400),
    ],
    callOptions: {},
    loadCore: () => Promise.reject(failure),
  };
}
