// Runs the named benchmarks, or all of them: `npm run bench -- files`.
import { cpus } from 'node:os';

const BENCHMARKS = [
  'start-up',
  'warm-calls',
  'sizes',
  'files',
  'documents',
  'entity-code',
  'bulk',
  'copy',
  'backup',
  'large-tenant',
  'limits',
  'team',
];
const wanted = process.argv.length > 2 ? process.argv.slice(2) : BENCHMARKS;

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0].model}`);
for (const name of wanted) {
  const { measure } = await import(`./${name}.js`);
  for (const { figure, value, atMost = Infinity, atLeast = -Infinity } of await measure()) {
    const verdict = value > atMost || value < atLeast ? 'MISSED' : 'met';
    const target = [atMost, atLeast].find(Number.isFinite);
    const measured =
      value === undefined
        ? ''
        : `: ${Number.isInteger(value) ? value : Number(value.toPrecision(3))}`;
    console.log(
      `${figure}${measured}${target === undefined ? '' : ` (target ${target}, ${verdict})`}`,
    );
  }
}
