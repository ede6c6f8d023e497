// What to do when a file of the package is missing. It uses nothing that could be missing too.
const { createHash } = require('node:crypto');
const { rmSync, statSync, writeFileSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join, resolve } = require('node:path');

const ROOT = resolve(__dirname, '../..');
const ONCE_IN_MS = 60_000;
const MISSING = ['ENOENT', 'MODULE_NOT_FOUND', 'ERR_MODULE_NOT_FOUND'];

/** Only where npx fetched this very package, and not some other that depends on it. */
function ownNpxFolder() {
  const folder = /^(.*[\\/]_npx[\\/][^\\/]+)[\\/]node_modules[\\/]suppa-mcp-2$/.exec(ROOT)?.[1];
  try {
    return folder && require(join(folder, 'package.json')).dependencies?.['suppa-mcp-2']
      ? folder
      : undefined;
  } catch {
    // npx writes that file last.
    return folder;
  }
}

/** So that a host which restarts the server cannot make it download in a loop. */
function claimRepair(folder) {
  const mark = join(
    tmpdir(),
    `suppa-mcp-2-repair-${createHash('sha256').update(folder).digest('hex').slice(0, 16)}`,
  );
  if (Date.now() - (statSync(mark, { throwIfNoEntry: false })?.mtimeMs ?? 0) < ONCE_IN_MS)
    return false;
  rmSync(mark, { force: true });
  writeFileSync(mark, '', { flag: 'wx' });
  return true;
}

function repair() {
  const folder = ownNpxFolder();
  if (!folder) return 'Install it again. In a clone, run: npm run build';
  const byHand = `Remove ${folder}, and start again.`;
  if (!['', '0', 'false', undefined].includes(process.env.SUPPA_MCP_NO_CACHE_REPAIR)) return byHand;
  try {
    if (!claimRepair(folder))
      return `It was repaired less than a minute ago, so it is left alone. ${byHand}`;
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    return `${folder} was removed, so the next start downloads it afresh.`;
  } catch (error) {
    return `${error.message}. ${byHand}`;
  }
}

exports.giveUp = (error) => {
  if (!MISSING.includes(error?.code)) throw error;
  process.stderr.write(
    `suppa-mcp-2: this install is incomplete. ${error.message.split('\n')[0]}\n${repair()}\n`,
  );
  process.exit(1);
};
