// It must never fail an install, or write to stdout, which under npx carries JSON-RPC.
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const has = (path) => existsSync(new URL(`../${path}`, import.meta.url));
const isUnbuiltClone = has('src') && !has('dist');

try {
  if (
    !isUnbuiltClone &&
    ['', '0', 'false', undefined].includes(process.env.SUPPA_MCP_NO_SELFTEST)
  ) {
    const { selfCheck } = await import('./lib/self-check.js');
    process.stderr.write(await selfCheck(fileURLToPath(new URL('..', import.meta.url))));
  }
} catch (error) {
  process.stderr.write(`suppa-mcp-2: this install is incomplete. ${error.message}\n`);
}
