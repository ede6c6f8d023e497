// oclif loads a plugin's commands and hooks by path, so each plugin keeps its layout in the bundle.
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { posix, resolve } from 'node:path';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const PLUGINS = readJson('package.json').oclif.plugins;

function filesLoadedFrom(folder) {
  const commands = Object.values(readJson(`${folder}/oclif.manifest.json`).commands);
  const hooks = Object.values(readJson(`${folder}/package.json`).oclif.hooks);
  return new Set([
    ...commands.map(({ relativePath }) => relativePath.join('/')),
    ...hooks.map((path) => (existsSync(`${folder}/${path}/index.js`) ? `${path}/index.js` : path)),
  ]);
}

/** The name of each entry point in the bundle, with its source. */
export const pluginEntries = () =>
  PLUGINS.flatMap((name) =>
    [...filesLoadedFrom(`node_modules/${name}`)].map((file) => [
      posix.join(name, file.replace(/\.js$/, '')),
      resolve('node_modules', name, file),
    ]),
  );

export function describePlugins(outdir) {
  for (const name of PLUGINS)
    for (const file of ['package.json', 'oclif.manifest.json'])
      cpSync(`node_modules/${name}/${file}`, `${outdir}/${name}/${file}`);
}
