// Jest gives each test file its own copy of every module, so each would load the product, its libraries
// and jest's own again, and run them cold. This has jest-circus load the files into the worker itself.
import { AsyncLocalStorage } from 'node:async_hooks';
import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { getState, resetState } from 'jest-circus';
import { ModuleMocker } from 'jest-mock';
import { compiledPath } from './compiled.js';

const require = createRequire(import.meta.url);
const runCircus = require('jest-circus/runner').default;

// No test may see the developer's own tenant, profiles, credentials or proxy.
for (const name of Object.keys(process.env)) {
  if (/^SUPPA_|_PROXY$/i.test(name)) delete process.env[name];
}
process.env.SUPPA_MCP_HOME = join(process.env.TEST_HOMES, String(process.pid));
process.env.PACT_DO_NOT_TRACK = 'true';

// Tests run much code a little, and Node 20 would spend a quarter of their time optimising it.
if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=1000000');

// Before Node 24 every promise pays for each enabled storage. Jest has one only to tell which test
// is running, and none here is concurrent. Any other is disabled when its test file ends.
const storages = new Set();
const { run } = AsyncLocalStorage.prototype;
AsyncLocalStorage.prototype.run = function (store, callback, ...given) {
  if (store?.test || store?.hook) return callback(...given);
  storages.add(this);
  return run.call(this, store, callback, ...given);
};

const jest = new ModuleMocker(globalThis);
const handlers = globalThis[Symbol.for('EVENT_HANDLERS')];
/** Errors that nothing caught. Without its storage, jest cannot lay them on a test. */
const strays = [];
handlers.push(({ name, error }) => void (name === 'error' && strays.push(error)));
const standingHandlers = handlers.length;

const workerRuntime = {
  requireInternalModule: require,
  requireModule: require,
  setGlobalsForRuntime: (globals) => Object.assign(globalThis, globals, { jest }),
  enterTestCode() {},
  leaveTestCode() {},
  unstable_shouldLoadAsEsm: () => true,
  unstable_importModule: (path) => import(pathToFileURL(compiledPath(path))),
};

/** jest-circus expects new globals for each file. Its runner has a state of its own, under a like symbol. */
function forgetTests() {
  resetState();
  for (const symbol of Object.getOwnPropertySymbols(globalThis))
    if (symbol.description === 'JEST_STATE_SYMBOL') globalThis[symbol] = getState();
  handlers.length = standingHandlers;
}

export default async function runFile(globalConfig, config, environment, _runtime, ...file) {
  try {
    const result = await runCircus(globalConfig, config, environment, workerRuntime, ...file);
    if (strays.length > 0) throw strays[0];
    return result;
  } finally {
    strays.length = 0;
    forgetTests();
    jest.restoreAllMocks();
    for (const storage of storages) storage.disable();
    storages.clear();
    // A later sandbox may get the same port, and would find a stored sign-in for it.
    rmSync(process.env.SUPPA_MCP_HOME, { recursive: true, force: true });
  }
}
