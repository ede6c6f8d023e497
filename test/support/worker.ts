/** The globals that the product sees. It runs in jest's worker, outside a test file's own context. */
export const { worker } = globalThis;
