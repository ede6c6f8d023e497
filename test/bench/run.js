// Runs the named benchmarks, or all of them: `npm run bench -- files`.
import { cpus } from 'node:os';

const BENCHMARKS = ['files', 'entity-code', 'bulk'];
const wanted = process.argv.length > 2 ? process.argv.slice(2) : BENCHMARKS;

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0].model}`);
for (const name of wanted) {
  const { measure } = await import(`./${name}.js`);
  for (const { figure, value, atMost = Infinity, atLeast = -Infinity } of await measure()) {
    const verdict = value > atMost || value < atLeast ? 'MISSED' : 'met';
    const target = [atMost, atLeast].find(Number.isFinite);
    console.log(
      `${figure}: ${Number(value.toPrecision(3))}${target ? ` (target ${target}, ${verdict})` : ''}`,
    );
  }
}
