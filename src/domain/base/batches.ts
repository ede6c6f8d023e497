/** The most rows in one write. The platform states no limit. */
export const ROWS_AT_ONCE = 500;

/** Nor does it state the largest body. This leaves room under 100 KB, the commonest cap. */
export const BYTES_AT_ONCE = 90_000;

const encoder = new TextEncoder();

export const bytesIn = (text: string): number => encoder.encode(text).length;

export function inBatches<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) =>
    items.slice(at * size, (at + 1) * size),
  );
}

/** Batches that each fit one request. `sentAs` gives what a request holds of an item. */
export function inRequests<Item>(
  items: readonly Item[],
  sentAs: (item: Item) => unknown,
): Item[][] {
  const batches: Item[][] = [];
  let bytes = Infinity;
  for (const item of items) {
    const size = bytesIn(JSON.stringify(sentAs(item))) + 1;
    if (bytes + size > BYTES_AT_ONCE || batches.at(-1)?.length === ROWS_AT_ONCE) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)?.push(item);
    bytes += size;
  }
  return batches;
}
