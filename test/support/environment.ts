import { tmpdir } from 'node:os';
import { join } from 'node:path';

// No test may see the developer's own tenant, profiles, credentials or proxy.
for (const name of Object.keys(process.env)) {
  if (/^SUPPA_|_PROXY$/i.test(name)) delete process.env[name];
}
process.env.SUPPA_MCP_HOME = join(tmpdir(), `suppa-test-home-${process.pid}`);
process.env.PACT_DO_NOT_TRACK = 'true';
