import { badRequest } from '../refusal.js';
import type { Session } from '../store/tenant.js';
import { comparerOf } from './collation.js';
import { compileLike } from './like.js';
import { readOperand, readOperands } from './operand.js';
import type { Kind } from './path.js';
import type { Filter } from './request.js';

type Test = (stored: unknown) => boolean;

const SIGNS = {
  '<': (sign: number) => sign < 0,
  '<=': (sign: number) => sign <= 0,
  '>': (sign: number) => sign > 0,
  '>=': (sign: number) => sign >= 0,
};

function ordering(kind: Kind, comparator: keyof typeof SIGNS, operand: unknown): Test {
  const compare = comparerOf(kind);
  const accepts = SIGNS[comparator];
  return (stored) => stored !== null && operand !== null && accepts(compare(stored, operand));
}

function between(field: string, kind: Kind, bounds: unknown[]): Test {
  if (bounds.length !== 2) throw badRequest(`"between" on "${field}" needs two values`);
  const above = ordering(kind, '>=', bounds[0]);
  const below = ordering(kind, '<=', bounds[1]);
  return (stored) => above(stored) && below(stored);
}

function like({ tenant }: Session, { field, value }: Filter, kind: Kind): Test {
  if (kind !== 'text' || typeof value !== 'string') {
    throw badRequest(`"like" on "${field}" needs a text field and a text pattern`);
  }
  const matches = compileLike(value, tenant.speaks('like-any-case'));
  return (stored) => typeof stored === 'string' && matches(stored);
}

/** Null follows SQL: it fails every comparison, except the documented `= null` and its opposite. */
export function compileComparator(session: Session, filter: Filter, kind: Kind): Test {
  const { field, comparator, value } = filter;
  const takesEmpty = session.tenant.speaks('unequal-takes-empty');
  switch (comparator) {
    case 'is null':
      return (stored) => stored === null;
    case 'is not null':
      return (stored) => stored !== null;
    case 'empty':
      return (stored) => stored === null || stored === '';
    case 'not empty':
      return (stored) => stored !== null && stored !== '';
    case 'like':
      return like(session, filter, kind);
    case 'between':
      return between(field, kind, readOperands(session, field, kind, value));
    case 'in': {
      const listed = new Set(readOperands(session, field, kind, value));
      return (stored) => stored !== null && listed.has(stored);
    }
    case 'not in': {
      const listed = new Set(readOperands(session, field, kind, value));
      return (stored) =>
        (stored !== null || takesEmpty) && !listed.has(null) && !listed.has(stored);
    }
    case '=': {
      const operand = readOperand(session, field, kind, value);
      return (stored) => stored === operand;
    }
    case '!=': {
      const operand = readOperand(session, field, kind, value);
      return (stored) => (stored !== null || takesEmpty) && stored !== operand;
    }
    default:
      return ordering(kind, comparator, readOperand(session, field, kind, value));
  }
}
