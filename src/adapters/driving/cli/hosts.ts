import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { invalidArgument } from '../../../domain/base/errors.js';

export const HOSTS = [
  'claude-desktop',
  'claude-code',
  'cursor',
  'vscode',
  'codex',
  'gemini',
] as const;
export type Host = (typeof HOSTS)[number];

/** How a host starts the server. */
export type Launch = { command: string; args: string[]; env: Record<string, string> };

export interface HostFacts {
  usualPath: () => string;
  format: 'json' | 'toml';
  /** The key that holds the servers. */
  section: string;
  /** For a host that hides the user's variables from a server, the key under which the entry asks for them. */
  passesVariablesIn?: 'env_vars' | 'env';
}

/** The folder that a variable names. An empty one is unset. */
const folderIn = (variable: string, ...underHome: string[]): string =>
  [process.env[variable]].find(Boolean) ?? join(homedir(), ...underHome);

function settingsFolder(): string {
  if (process.platform === 'win32') return folderIn('APPDATA', 'AppData', 'Roaming');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  return folderIn('XDG_CONFIG_HOME', '.config');
}

const DESKTOP_FILE = 'claude_desktop_config.json';

/** Windows gives a packaged app an AppData of its own, whose files hide those of the real one. */
function packagedDesktopFolders(): string[] {
  const packages = join(folderIn('LOCALAPPDATA', 'AppData', 'Local'), 'Packages');
  if (process.platform !== 'win32' || !existsSync(packages)) return [];
  return readdirSync(packages)
    .filter((name) => name.startsWith('Claude_'))
    .map((name) => join(packages, name, 'LocalCache', 'Roaming', 'Claude'))
    .filter((folder) => existsSync(folder));
}

function desktopPath(): string {
  const usual = join(settingsFolder(), 'Claude', DESKTOP_FILE);
  const packaged = packagedDesktopFolders().map((folder) => join(folder, DESKTOP_FILE));
  const present = packaged.filter((path) => existsSync(path));
  // Until the package has a file, the app reads the usual one, whose servers a new file would hide.
  if (present.length === 0 && existsSync(usual)) return usual;
  const [path = usual, ...others] = present.length > 0 ? present : packaged;
  if (others.length === 0) return path;
  throw invalidArgument(
    `Claude Desktop is installed more than once: ${[path, ...others].join(', ')}.`,
    'Give --config the file of the one that you use.',
  );
}

const USUAL = { format: 'json', section: 'mcpServers' } as const;

export const HOST_FACTS: Record<Host, HostFacts> = {
  'claude-desktop': { ...USUAL, usualPath: desktopPath },
  'claude-code': { ...USUAL, usualPath: () => join(folderIn('CLAUDE_CONFIG_DIR'), '.claude.json') },
  cursor: { ...USUAL, usualPath: () => join(homedir(), '.cursor', 'mcp.json') },
  vscode: {
    format: 'json',
    section: 'servers',
    usualPath: () => join(settingsFolder(), 'Code', 'User', 'mcp.json'),
  },
  codex: {
    format: 'toml',
    section: 'mcp_servers',
    usualPath: () => join(folderIn('CODEX_HOME', '.codex'), 'config.toml'),
    passesVariablesIn: 'env_vars',
  },
  gemini: {
    ...USUAL,
    usualPath: () => join(folderIn('GEMINI_CLI_HOME'), '.gemini', 'settings.json'),
    passesVariablesIn: 'env',
  },
};
