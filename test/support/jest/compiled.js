import { join, relative, resolve } from 'node:path';

/** Inside the repository, from where the product finds its packages and itself. */
const COMPILED = resolve('.cache/jest');

export const compiledPath = (path) => join(COMPILED, relative('.', path)).replace(/\.ts$/, '.js');
