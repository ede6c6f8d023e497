// Jest gives each test file its own copy of every module, so each would load the product and its
// libraries again, and run them cold. This hands a test the copy that its worker has already loaded.
const { createHash } = require('node:crypto');
const { existsSync, writeFileSync } = require('node:fs');
const { join, relative, resolve, sep } = require('node:path');
const { isModuleNamespaceObject } = require('node:util/types');
const { COMPILED } = require('./compiled.cjs');

const ROOT = resolve(__dirname, '../../..');

/** The libraries that are slow to load, or that the product and a test must share. */
const SHARED =
  /^(@modelcontextprotocol|@pact-foundation|fast-check|playwright-core|typescript|zod)\b/;

/** An ES module with the same exports as the worker's copy. */
function sourceFor(path) {
  const loaded = require(path);
  const names = Object.keys(loaded).filter((name) => name !== 'default');
  return [
    `const loaded = loadInWorker(${JSON.stringify(path)});`,
    `export default ${isModuleNamespaceObject(loaded) ? 'loaded.default' : 'loaded'};`,
    ...names.map((name, at) => `const _${at} = loaded['${name}']; export { _${at} as '${name}' };`),
  ].join('\n');
}

function standInFor(path) {
  const name = createHash('sha256').update(path).digest('hex').slice(0, 16);
  // Each worker writes its own, so that none reads a file that another is still writing.
  const standIn = join(COMPILED, `${name}-${process.pid}.mjs`);
  if (!existsSync(standIn)) writeFileSync(standIn, sourceFor(path));
  return standIn;
}

module.exports = (request, options) => {
  const path = options.defaultResolver(request, options);
  const isAskedByATest = /^(test|contracts|fixtures|scripts)\b/.test(
    relative(ROOT, options.basedir),
  );
  if (!isAskedByATest) return path;
  const [folder] = relative(ROOT, path).split(sep);
  if (folder === 'src')
    return standInFor(join(COMPILED, relative(ROOT, path).replace(/\.ts$/, '.js')));
  return SHARED.test(request) ? standInFor(path) : path;
};
