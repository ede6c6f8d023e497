// Stands in for `@jest/globals`, which works only inside jest's own module loader.
export const { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, jest, test } =
  globalThis;
