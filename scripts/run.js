// Runs the `main` of a TypeScript file, and exits with the code that it gives.
import { importTypeScript } from './import-typescript.js';

const [path, ...args] = process.argv.slice(2);
const { main } = await importTypeScript(path);
process.exitCode = await main(args).catch((error) => {
  console.error([error.message, error.next].filter(Boolean).join('\n'));
  return 1;
});
