import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^(.*\/)?node_modules\/(@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(licen[cs]e|copying|notice|thirdpartynotice)/i;

const PDF_LICENCES = 'node_modules/unpdf/dist/licenses';

const read = (path) => readFileSync(path, 'utf8').trim();

const mitLicence = (holder) => read('LICENSE').replace(/^Copyright.*/m, `Copyright (c) ${holder}`);

/** The texts that a package needs and does not ship: its own, or those of what it compiles in. */
const MISSING_TEXTS = {
  'jq-wasm': () => [
    `It holds jq:\n\n${read('scripts/licences/jq.txt')}`,
    `It holds Oniguruma:\n\n${read('scripts/licences/oniguruma.txt')}`,
  ],
  unpdf: () => readdirSync(PDF_LICENCES).map((file) => read(join(PDF_LICENCES, file))),
  'koa-compose': () => [mitLicence('2013 TJ Holowaychuk')],
};

function licenceIn(folder) {
  const { name, version, license, author } = JSON.parse(read(join(folder, 'package.json')));
  const shipped = readdirSync(folder).filter((file) => LEGAL_FILE.test(file));
  const texts = [
    ...shipped.map((file) => read(join(folder, file))),
    ...(MISSING_TEXTS[name]?.() ?? []),
  ];
  if (texts.length === 0) throw new Error(`${name} ships no licence: add it to MISSING_TEXTS.`);
  const facts = [`${name} ${version}`, license, author?.name ?? author].filter(Boolean);
  return [facts.join(', '), ...texts].join('\n\n');
}

/** The licence of each package that has a module in the bundles. */
export function licencesOf(moduleIds) {
  const paths = moduleIds.filter(existsSync).map((path) => path.replaceAll('\\', '/'));
  const folders = new Set(paths.flatMap((path) => PACKAGE_FOLDER.exec(path)?.[0] ?? []));
  const licences = new Set([...folders].map(licenceIn));
  return `${[...licences].sort().join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
