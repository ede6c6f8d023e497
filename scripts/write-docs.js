// Rewrites the generated parts of the docs from the sources. With --check, only compares.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { referenceTables } from './reference-tables.js';
import { sourceFacts } from './import-typescript.js';

const GENERATED = /(<!-- generated: ([\w-]+) -->\n).*?(<!-- end -->)/gs;

const tables = referenceTables(await sourceFacts());

for (const path of readdirSync('docs').map((name) => `docs/${name}`)) {
  if (!path.endsWith('.md')) continue;
  const old = readFileSync(path, 'utf8');
  const filled = old.replace(
    GENERATED,
    (_all, start, name, end) => `${start}\n${tables[name]()}\n\n${end}`,
  );
  const fresh = await format(filled, { ...(await resolveConfig(path)), filepath: path });
  if (fresh === old) continue;
  if (process.argv.includes('--check')) {
    console.error(`${path} is out of date: run npm run docs.`);
    process.exitCode = 1;
  } else {
    writeFileSync(path, fresh);
  }
}
