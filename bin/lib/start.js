// Not by `import`, which would also load all that these modules otherwise load on demand.
const { readdirSync, readFileSync } = process.getBuiltinModule('node:fs');
const { enableCompileCache, flushCompileCache } = process.getBuiltinModule('node:module');

const PROGRAMS = new URL('../../dist/programs/', import.meta.url);
const SAVE_CACHE_AFTER_MS = 3000;
const LONG_JOB_MS = 500;

const readJson = (name) => JSON.parse(readFileSync(new URL(name, PROGRAMS), 'utf8'));

/** Most files load late, so a download that lacks one is caught now instead of halfway through a job. */
function assertWhole() {
  for (const [folder, names] of Object.entries(readJson('files.json'))) {
    const present = new Set(readdirSync(new URL(`../${folder}`, PROGRAMS)));
    const missing = names.find((name) => !present.has(name));
    if (missing)
      throw Object.assign(new Error(`Cannot find dist/${folder}/${missing}`), { code: 'ENOENT' });
  }
}

/** Node 20 has no such cache. Later ones save it at exit, which a server that is killed never reaches. */
function useCompileCache() {
  enableCompileCache?.();
  if (flushCompileCache) setTimeout(flushCompileCache, SAVE_CACHE_AFTER_MS).unref();
}

export async function loadProgram(name) {
  try {
    assertWhole();
    useCompileCache();
    return await import(new URL(`${name}.js`, PROGRAMS).href);
  } catch (error) {
    return (await import('./repair.cjs')).giveUp(error);
  }
}

/**
 * V8 lets the old heap grow fourfold between collections, and on Node 24 the young one to 134 MB,
 * which is most of a long job's memory. The flags are set late, since code caches made without them are then refused.
 */
export function limitHeapGrowth() {
  const limit = () =>
    process
      .getBuiltinModule('node:v8')
      .setFlagsFromString('--heap-growing-percent=50 --semi-space-growth-factor=1');
  setTimeout(limit, LONG_JOB_MS).unref();
}

export const toolListing = () => readJson('tools.json');
