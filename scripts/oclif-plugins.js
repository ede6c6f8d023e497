// oclif loads a plugin's commands and hooks by path, so each plugin keeps its layout in the bundle.
import { cpSync, existsSync, readFileSync } from 'node:fs';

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

export const pluginEntries = () =>
  PLUGINS.flatMap((name) =>
    [...filesLoadedFrom(`node_modules/${name}`)].map((file) => ({
      in: `node_modules/${name}/${file}`,
      out: `${name}/${file.replace(/\.js$/, '')}`,
    })),
  );

export function describePlugins(outdir) {
  for (const name of PLUGINS)
    for (const file of ['package.json', 'oclif.manifest.json'])
      cpSync(`node_modules/${name}/${file}`, `${outdir}/${name}/${file}`);
}
