import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';

const BUILT_INS = `Array, Boolean, Date, Error, JSON, Map, Math, Number, Object, Promise, Reflect,
RegExp, Set, String, Symbol, Uint8Array, WeakMap, WeakSet`;

// No test may see the developer's own tenant, profiles, credentials or proxy.
for (const name of Object.keys(process.env)) {
  if (/^SUPPA_|_PROXY$/i.test(name)) delete process.env[name];
}
process.env.SUPPA_MCP_HOME = join(tmpdir(), `suppa-test-home-${process.pid}`);
process.env.PACT_DO_NOT_TRACK = 'true';
process.setSourceMapsEnabled(true);

export default class extends TestEnvironment {
  async setup() {
    await super.setup();
    // See resolver.cjs. The product runs outside the test's context, and must see its variables.
    this.global.loadInWorker = createRequire(import.meta.url);
    this.global.worker = globalThis;
    this.global.process.env = process.env;
    // The product would not take an error that a test throws for an `Error`.
    this.global.Error = Error;
    // In jest's context each read of a global passes an interceptor. A lexical one does not.
    runInContext(`const { ${BUILT_INS} } = globalThis;`, this.context);
  }
}
