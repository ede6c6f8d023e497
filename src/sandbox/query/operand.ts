import { badRequest } from '../refusal.js';
import { isList, isObject, toDate, toTimestamp } from '../scalars.js';
import type { Session } from '../store/tenant.js';
import type { Kind } from './path.js';

function toNumber(value: unknown): number | undefined {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : undefined;
}

function toBoolean(value: unknown): boolean | undefined {
  if (value === true || value === 'true') return true;
  return value === false || value === 'false' ? false : undefined;
}

const CONVERTERS: Record<Kind, (value: unknown) => unknown> = {
  id: (value) => (Number.isInteger(toNumber(value)) ? toNumber(value) : undefined),
  number: toNumber,
  text: (value) =>
    typeof value === 'string' || typeof value === 'number' ? String(value) : undefined,
  boolean: toBoolean,
  date: toDate,
  timestamp: toTimestamp,
  json: () => undefined,
};

function currentUser({ userId }: Session): number {
  if (userId === null) throw badRequest('An integrator key cannot resolve $current-user');
  return userId;
}

/** Brings the value of a filter into the stored form of the field it is compared with. */
export function readOperand(session: Session, field: string, kind: Kind, value: unknown): unknown {
  if (value === null) return null;
  const bare = kind === 'id' && isObject(value) ? value.id : value;
  const operand = CONVERTERS[kind](bare === '$current-user' ? currentUser(session) : bare);
  if (operand === undefined) {
    throw badRequest(`Invalid value for "${field}" (${kind}): ${JSON.stringify(value)}`);
  }
  return operand;
}

export function readOperands(
  session: Session,
  field: string,
  kind: Kind,
  value: unknown,
): unknown[] {
  if (!isList(value)) throw badRequest(`The filter on "${field}" needs an array as its value`);
  return value.map((item) => readOperand(session, field, kind, item));
}
