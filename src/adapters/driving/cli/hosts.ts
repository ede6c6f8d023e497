import { homedir } from 'node:os';
import { join } from 'node:path';

export const HOSTS = ['claude-desktop', 'claude-code', 'cursor', 'vscode'] as const;
export type Host = (typeof HOSTS)[number];

/** How a host starts the server. */
export type Launch = { command: string; args: string[]; env: Record<string, string> };

export interface HostFacts {
  path: string;
  /** The key that holds the servers. */
  section: string;
  /** Cursor and VS Code take only so many tools, from all their servers together. */
  capsTools: boolean;
}

function settingsFolder(): string {
  if (process.platform === 'win32')
    return process.env.APPDATA ?? join(homedir(), 'AppData', 'Roaming');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  return process.env.XDG_CONFIG_HOME ?? join(homedir(), '.config');
}

export function factsOf(host: Host): HostFacts {
  const usual = { section: 'mcpServers', capsTools: false };
  return {
    'claude-desktop': {
      ...usual,
      path: join(settingsFolder(), 'Claude', 'claude_desktop_config.json'),
    },
    'claude-code': {
      ...usual,
      path: join(process.env.CLAUDE_CONFIG_DIR ?? homedir(), '.claude.json'),
    },
    cursor: { ...usual, path: join(homedir(), '.cursor', 'mcp.json'), capsTools: true },
    vscode: {
      section: 'servers',
      path: join(settingsFolder(), 'Code', 'User', 'mcp.json'),
      capsTools: true,
    },
  }[host];
}
