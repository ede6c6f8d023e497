const PLAIN_DECIMAL = /^-?\d+(\.\d+)?$/;

/** Only plain decimals: `Number()` alone would also take `0x10`, `1e3` and an empty string. */
export function readDecimal(text: string): number | undefined {
  const trimmed = text.trim();
  return PLAIN_DECIMAL.test(trimmed) ? Number(trimmed) : undefined;
}

/** Whether digits may have been lost on the way to this number. */
export function isUnsafeNumber(value: number): boolean {
  return !Number.isFinite(value) || Math.abs(value) > Number.MAX_SAFE_INTEGER;
}
