import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ListedTool } from '../../adapters/driving/mcp/listed-tool.js';
import type { McpServerParts } from '../../adapters/driving/mcp/mcp-server.js';
import { offerOf, shortListing } from '../../adapters/driving/mcp/offer.js';
import { Toolbox } from '../../adapters/driving/mcp/toolbox.js';
import { toSuppaError, type SuppaError } from '../../domain/base/errors.js';
import { clip } from '../../domain/base/text/quote.js';
import type { Core } from '../../domain/core/pipeline/pipeline.js';
import { outdatedNotice } from '../../domain/core/session/outdated.js';
import { PACKAGE, PACKAGE_ROOT } from '../../settings/package-info.js';
import { coreSettings, type Settings } from '../../settings/settings.js';
import type { McpLaunch } from './mcp-launch.js';

const DEFAULT_MAX_RECORDS = 500;

const readCard = (): Promise<string> =>
  readFile(join(PACKAGE_ROOT, 'dist/programs/card.html'), 'utf8');

function noticesOf(settings: Settings, launch: McpLaunch): string[] {
  return [
    settings.SUPPA_MODE === 'readonly' && 'This server is read-only (SUPPA_MODE).',
    launch.access === 'read' && 'The user allowed this connection only to read.',
    launch.access === 'write' &&
      'The user allowed this connection to write data, but no structure.',
    settings.SUPPA_CONFIRM === 'person' && 'A person is asked before each write (SUPPA_CONFIRM).',
    launch.isShared &&
      `This server is shared: it has no ${launch.signsIn ? '' : 'sign-in, undo or '}local files.`,
    launch.sandbox && 'This is a sandbox: its data is made up, and lost on exit.',
    launch.entityTools?.notice,
    outdatedNotice(PACKAGE, launch.latest),
  ].filter((notice) => typeof notice === 'string');
}

export function mcpParts(settings: Settings, launch: McpLaunch): McpServerParts {
  const added = [...(launch.plugins ?? []), ...(launch.entityTools?.saved ?? [])].flatMap(
    ({ tools }) => tools,
  );
  let core: Promise<Core> | undefined;
  return {
    ...PACKAGE,
    toolbox: new Toolbox(
      offerOf(launch.listing, {
        toolsets: settings.SUPPA_TOOLSETS,
        added,
        policy: { ...coreSettings(settings), access: launch.access },
        hasJournal: settings.SUPPA_JOURNAL,
        isShared: launch.isShared ?? false,
        signsIn: launch.signsIn ?? false,
      }),
      { listsBareNames: launch.signsIn ?? false },
    ),
    readCard,
    reader: { language: settings.SUPPA_LANG, timeZone: settings.SUPPA_TZ },
    notices: noticesOf(settings, launch),
    callOptions: {
      tenant: launch.tenant,
      // On stdio a process is one connection. Over HTTP each request says which it belongs to.
      connection: crypto.randomUUID(),
      maxRecords: settings.SUPPA_MAX_RECORDS ?? DEFAULT_MAX_RECORDS,
      maxChars: settings.SUPPA_MAX_RESULT_CHARS,
    },
    answerSeconds: settings.SUPPA_CONFIRM_TIMEOUT,
    callSeconds: settings.SUPPA_CALL_SECONDS,
    loadCore: () =>
      (core ??= import('./mcp-core.js').then(({ mcpCore }) => mcpCore(settings, launch))),
  };
}

/** A host shows a server that exits only as "disconnected", so it stays up and says what is wrong. */
export function misconfiguredParts(
  error: unknown,
  listing: ListedTool[],
  toolsets = '',
): McpServerParts {
  const failure: SuppaError = toSuppaError(error);
  // A host that caps its tools would refuse a long listing, and hide the reason with it.
  const isListed = shortListing([/compact/i.test(toolsets) ? 'compact' : 'daily'], []);
  return {
    ...PACKAGE,
    toolbox: new Toolbox({ tools: listing, withheld: new Map(), isListed }),
    readCard,
    reader: { language: 'en', timeZone: 'UTC' },
    notices: [
      clip(`Every call fails until this is mended: ${failure.message} ${failure.next}`, 400),
    ],
    callOptions: {},
    // No call gets as far as a question.
    answerSeconds: 0,
    callSeconds: 0,
    loadCore: () => Promise.reject(failure),
  };
}
