export class Differs extends Error {}

/** The tenant has no data that could show the belief either way. */
export class CannotCheck extends Error {}

export function verify(condition: unknown, otherwise: string): asserts condition {
  if (!condition) throw new Differs(otherwise);
}

export function need<T>(value: T | undefined, missing: string): T {
  if (value === undefined) throw new CannotCheck(missing);
  return value;
}
