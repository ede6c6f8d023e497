// Rewrites what is generated from the sources: parts of the docs, the JSON Schema and server.json.
// With --check, only compares.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import * as z from 'zod';
import { serverJson } from './descriptors.js';
import { sourceFacts } from './import-typescript.js';
import { referenceTables } from './reference-tables.js';

const GENERATED = /(<!-- generated: ([\w-]+) -->\n).*?(<!-- end -->)/gs;

const facts = await sourceFacts();
const tables = referenceTables(facts);

async function update(path, text) {
  const fresh = await format(text, { ...(await resolveConfig(path)), filepath: path });
  if (existsSync(path) && fresh === readFileSync(path, 'utf8')) return;
  if (process.argv.includes('--check')) {
    console.error(`${path} is out of date: run npm run docs.`);
    process.exitCode = 1;
  } else {
    writeFileSync(path, fresh);
  }
}

for (const name of readdirSync('docs', { recursive: true }).filter((file) =>
  file.endsWith('.md'),
)) {
  const text = readFileSync(`docs/${name}`, 'utf8');
  await update(
    `docs/${name}`,
    text.replace(GENERATED, (_all, start, table, end) => `${start}\n${tables[table]()}\n\n${end}`),
  );
}
await update(
  'docs/schema-file.schema.json',
  JSON.stringify(z.toJSONSchema(facts.modelShape, { io: 'input' })),
);
await update('server.json', JSON.stringify(serverJson));
