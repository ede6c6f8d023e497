import type { Sqlite3Static } from '@sqlite.org/sqlite-wasm';

/**
 * A function that SQLite calls with its own pointers. The library's wrappers would make an integer of
 * 100.0, and `sum(amount) / count(*)` would then be cut.
 */
export function rawFunction(
  { capi, wasm }: Sqlite3Static,
  signature: string,
  call: (context: number, count: number, values: number) => void,
): number {
  return wasm.installFunction(signature, (context: number, count: number, values: number) => {
    try {
      call(context, count, values);
    } catch (error) {
      capi.sqlite3_result_error(context, error instanceof Error ? error.message : '', -1);
    }
  });
}
