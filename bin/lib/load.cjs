// Loads the programs in dist/programs, each file with the bytecode that V8 made of it before.
// Parsing and compiling would be most of a start, and Node 20 keeps no such cache by itself.
const { readdirSync, readFileSync, renameSync, statSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const FOLDER = join(__dirname, '../../dist/programs');
/** V8 compiles a function when it first runs, so the first few runs each add to a cache. */
const RUNS_CACHED = 4;
const SAVE_AFTER_MS = 3000;

const modules = new Map();
const unsaved = new Set();

/** The version and the flags of V8, as the header of any cache states them. */
const engineTag = () => new Script('').createCachedData().toString('hex', 4, 16);
const TAG_AT_START = engineTag();

/** V8 checks only those, yet crashes on bytecode from another build, such as that for another system. */
const { size, mtimeMs } = statSync(process.execPath);
const ENGINE = [process.platform, process.arch, size, Math.trunc(mtimeMs), TAG_AT_START].join('-');

/** Beside the code, so that whoever can change a cache could change the code too. */
const cachePath = (name) => join(FOLDER, `${name}.${ENGINE}.cache`);

/** Its first byte counts the runs that went into it. */
function readCache(name) {
  try {
    return readFileSync(cachePath(name));
  } catch {
    return undefined;
  }
}

function saveCaches() {
  // The program has set a flag since, so what V8 gives now would not suit a start.
  if (unsaved.size > 0 && engineTag() !== TAG_AT_START) unsaved.clear();
  for (const { name, script, runs } of unsaved) {
    const partial = `${cachePath(name)}.${process.pid}`;
    try {
      writeFileSync(partial, Buffer.concat([Buffer.of(runs + 1), script.createCachedData()]));
      renameSync(partial, cachePath(name));
    } catch {
      // An install that cannot be written to only starts slower.
    }
  }
  unsaved.clear();
}

function compile(name) {
  const source = readFileSync(join(FOLDER, name), 'latin1');
  const cache = readCache(name);
  const script = new Script(source, { filename: name, cachedData: cache?.subarray(1) });
  const runs = script.cachedDataRejected ? 0 : (cache?.[0] ?? 0);
  if (runs < RUNS_CACHED) {
    if (unsaved.size === 0) setTimeout(saveCaches, SAVE_AFTER_MS).unref();
    unsaved.add({ name, script, runs });
  }
  return script.runInThisContext();
}

function load(specifier) {
  if (!specifier.startsWith('./')) return require(specifier);
  const name = specifier.slice(2);
  if (!modules.has(name)) {
    modules.set(name, { exports: {} });
    compile(name)(modules.get(name), load, __filename);
  }
  return modules.get(name).exports;
}

/** Most files load late, so a download that lacks one is caught now instead of halfway through a job. */
function assertWhole() {
  const present = new Set(readdirSync(FOLDER));
  const missing = JSON.parse(readFileSync(join(FOLDER, 'files.json'), 'utf8')).find(
    (name) => !present.has(name),
  );
  if (missing)
    throw Object.assign(new Error(`Cannot find module ${join(FOLDER, missing)}`), {
      code: 'MODULE_NOT_FOUND',
    });
}

exports.loadProgram = (name) => {
  try {
    assertWhole();
    process.once('exit', saveCaches);
    return load(`./${name}.js`);
  } catch (error) {
    return require('./repair.cjs').giveUp(error);
  }
};

exports.toolListing = () => JSON.parse(readFileSync(join(FOLDER, 'tools.json'), 'utf8'));
