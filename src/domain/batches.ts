/** The most rows in one write. The platform states no limit. */
export const ROWS_AT_ONCE = 500;

export function inBatches<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) =>
    items.slice(at * size, (at + 1) * size),
  );
}
