import { runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';

const BUILT_INS = `Array, Boolean, Date, Error, JSON, Map, Math, Number, Object, Promise, Reflect,
RegExp, Set, String, Symbol, Uint8Array, WeakMap, WeakSet`;

export default class extends TestEnvironment {
  async setup() {
    await super.setup();
    // In jest's context each read of a global passes an interceptor. A lexical one does not.
    runInContext(`const { ${BUILT_INS} } = globalThis;`, this.context);
  }
}
