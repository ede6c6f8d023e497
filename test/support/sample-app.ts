import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const SKILL = 'skills/suppa-entity-code';

const examples = readdirSync(SKILL, { recursive: true })
  .filter((path) => path.endsWith('.md'))
  .flatMap((path) => [
    ...readFileSync(join(SKILL, path), 'utf8').matchAll(/```ts\n(.*)\n([^]*?)```/g),
  ]);

/** Every example of the skill, as one application. Each opens with its path. */
export const SAMPLE_APP = {
  'tsconfig.json':
    '{ /* flags */ "compilerOptions": {"experimentalDecorators": true, "emitDecoratorMetadata": true, "paths": {"@app/*": ["./src/*"]}}}',
  ...Object.fromEntries(examples.map(([, heading, code]) => [heading.slice(3), code])),
};

const entityFile = (name) => `src/${name}.entity.ts`;
export const ORDER = entityFile('order');
export const LINE = entityFile('order-line');
export const VENDOR = entityFile('vendor');
export const STUB = entityFile('user.stub');
export const EXTENSION = entityFile('tasks.extension');
export const SEEDS = 'src/orders.seed.ts';
export const MODULE = 'src/orders.module.ts';

export function writeTree(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}
