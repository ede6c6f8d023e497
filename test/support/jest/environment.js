import { AsyncLocalStorage } from 'node:async_hooks';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';

const BUILT_INS = `Array, Boolean, Date, Error, JSON, Map, Math, Number, Object, Promise, Reflect,
RegExp, Set, String, Symbol, Uint8Array, WeakMap, WeakSet`;

// No test may see the developer's own tenant, profiles, credentials or proxy.
for (const name of Object.keys(process.env)) {
  if (/^SUPPA_|_PROXY$/i.test(name)) delete process.env[name];
}
process.env.SUPPA_MCP_HOME = join(process.env.TEST_HOMES, String(process.pid));
process.env.PACT_DO_NOT_TRACK = 'true';
process.setSourceMapsEnabled(true);

// Tests run much code a little, and Node 20 would spend a quarter of their time optimising it.
if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=1000000');

// Before Node 24 every promise pays for each enabled storage. Jest has one only to tell concurrent
// tests apart, and none here is concurrent. Any other is disabled when its test file ends.
const storages = new Set();
const { run } = AsyncLocalStorage.prototype;
AsyncLocalStorage.prototype.run = function (store, callback, ...given) {
  if (store?.test || store?.hook) return callback(...given);
  storages.add(this);
  return run.call(this, store, callback, ...given);
};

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

  async teardown() {
    for (const storage of storages) storage.disable();
    storages.clear();
    await super.teardown();
  }
}
