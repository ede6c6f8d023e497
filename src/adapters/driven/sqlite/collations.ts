import type { Database, Sqlite3Static } from '@sqlite.org/sqlite-wasm';

/** In SQLite's struct of a connection, `pDfltColl` is the third pointer. */
const DEFAULT_COLLATION_OFFSET = 8;

const isDigit = (byte = 0): boolean => byte >= 48 && byte <= 57;

/** Text sorts by the Ukrainian alphabet, wherever it comes from. Only the same text is equal. */
export function addCollations({ capi, wasm }: Sqlite3Static, db: Database): void {
  const collator = new Intl.Collator('uk');
  let heap: Buffer = Buffer.alloc(0);
  const textAt = (start: number, length: number): string =>
    heap.toString('utf8', start, start + length);

  function add(name: string, compare: (a: string, b: string, byBytes: number) => number): void {
    const raw = (_none: number, aLength: number, a: number, bLength: number, b: number): number => {
      // A heap that has grown leaves its earlier view empty.
      if (heap.length === 0) heap = Buffer.from(wasm.heap8u().buffer);
      const shorter = Math.min(aLength, bLength);
      let at = 0;
      while (at < shorter && heap[a + at] === heap[b + at]) at += 1;
      if (at === shorter) return aLength - bLength;
      const byBytes = (heap[a + at] ?? 0) - (heap[b + at] ?? 0);
      // Dates and codes are settled without decoding.
      if (isDigit(heap[a + at]) && isDigit(heap[b + at])) return byBytes;
      return compare(textAt(a, aLength), textAt(b, bLength), byBytes);
    };
    capi.sqlite3_create_collation_v2(db, name, capi.SQLITE_UTF8, 0, raw, 0);
  }
  add('BINARY', (a, b, byBytes) => collator.compare(a, b) || byBytes);
  add('NOCASE', (a, b) => collator.compare(a.toLowerCase(), b.toLowerCase()));
}

/**
 * SQLite's sorter compares bytes when a key has the default collation, even one that was replaced,
 * and no API turns that off. It does not, while the connection names no default. Nothing may be
 * prepared meanwhile. The version is pinned, and a test holds the order.
 */
export function withOurSorting({ wasm }: Sqlite3Static, db: Database, step: () => void): void {
  const place = (db.pointer ?? 0) + DEFAULT_COLLATION_OFFSET;
  const collation = wasm.peekPtr(place);
  wasm.pokePtr(place, 0);
  try {
    step();
  } finally {
    wasm.pokePtr(place, collation);
  }
}
