/** Every failure code, with who can mend it. */
export const ERROR_CODES = {
  invalid_argument: 'caller',
  unknown_operation: 'caller',
  invalid_setting: 'operator',
  not_signed_in: 'operator',
  refused_by_policy: 'operator',
  not_found: 'data',
  ambiguous: 'data',
  unknown_entity: 'data',
  unknown_field: 'data',
  conflict: 'data',
  stale_preview: 'data',
  not_approved: 'person',
  unauthorized: 'tenant',
  forbidden: 'tenant',
  tenant_refused: 'tenant',
  tenant_error: 'tenant',
  rate_limited: 'tenant',
  bad_reply: 'tenant',
  unconfirmed: 'tenant',
  unreachable: 'network',
  timeout: 'network',
  outcome_unknown: 'network',
  cancelled: 'network',
  internal: 'maintainer',
} as const;

export type ErrorCode = keyof typeof ERROR_CODES;
export type Mender = (typeof ERROR_CODES)[ErrorCode];

export type Failure = { error: { code: ErrorCode; message: string; next: string } };

/** `message` names the cause; `next` names the call or the setting that mends it. */
export class SuppaError extends Error {
  override readonly name = 'SuppaError';
  /** Set if the call wrote something before it failed. */
  changeId: string | undefined;

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly next: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  /** Each bundle of the package holds its own copy of this class, and a plugin may use any. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === 'SuppaError';
  }

  toJSON(): Failure {
    return { error: { code: this.code, message: this.message, next: this.next } };
  }
}

export function invalidArgument(message: string, next: string): SuppaError {
  return new SuppaError('invalid_argument', message, next);
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is SuppaError {
  return error instanceof SuppaError && codes.includes(error.code);
}

export function messageOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'message' in error
    ? String(error.message)
    : String(error);
}

export function toSuppaError(error: unknown): SuppaError {
  if (error instanceof SuppaError) return error;
  return new SuppaError(
    'internal',
    `Unexpected failure: ${messageOf(error)}`,
    'This is a fault in suppa-mcp-2. Please report it with the call that caused it.',
    { cause: error },
  );
}

/** For a look-up that only enriches an answer: its failure must not replace the answer. */
export async function unlessRefused<T>(lookup: Promise<T>): Promise<T | undefined> {
  try {
    return await lookup;
  } catch (error) {
    if (error instanceof SuppaError && error.code !== 'cancelled') return undefined;
    throw error;
  }
}

/** Puts the place of an item in a list, such as `tasks_json[2]`, in front of its failure. */
export async function atPlace<T>(place: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof SuppaError)) throw error;
    throw new SuppaError(error.code, `${place}: ${error.message}`, error.next);
  }
}
