import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^(.*\/)?node_modules\/(@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(licen[cs]e|copying|notice|thirdpartynotice)/i;

/** What a package compiles in without shipping its notice. */
const COMPILED_IN = {
  'jq-wasm':
    'It holds jq (MIT, Stephen Dolan; github.com/jqlang/jq) and Oniguruma (BSD-2-Clause, K. Kosako; github.com/kkos/oniguruma).',
};

/** A package with no licence file is listed with what its package.json states. */
function licenceIn(folder) {
  const read = (file) => readFileSync(join(folder, file), 'utf8').trim();
  const { name, version, license, author } = JSON.parse(read('package.json'));
  const texts = readdirSync(folder)
    .filter((file) => LEGAL_FILE.test(file))
    .map(read);
  const facts = [`${name} ${version}`, license, author?.name ?? author].filter(Boolean);
  return [facts.join(', '), ...texts, COMPILED_IN[name]].filter(Boolean).join('\n\n');
}

/** The licence of each package that went into the bundles, from esbuild's metafiles. */
export function licencesOf(metafiles) {
  const paths = metafiles.flatMap(({ inputs }) => Object.keys(inputs)).filter(existsSync);
  const folders = new Set(paths.flatMap((path) => PACKAGE_FOLDER.exec(path)?.[0] ?? []));
  const licences = new Set([...folders].map(licenceIn));
  return `${[...licences].sort().join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
