import type { Database, Sqlite3Static } from '@sqlite.org/sqlite-wasm';
import Big from 'big.js';
import { rawFunction } from './raw-function.js';

/** An integer of SQLite's is a bigint here, and a decimal a number. */
type Operand = bigint | number;

interface Operator {
  integers: (a: bigint, b: bigint) => bigint;
  decimals: (a: Big, b: Big) => number;
}

const SURE_DIGITS = 15;
const MONEY_PLACES = 4;

/** So many digits come of a quotient that was cut, and `1.0 / 3 * 3` is to be 1. */
function settled(result: Big): number {
  const places = result.c.length - result.e - 1;
  return (places > MONEY_PLACES ? result.prec(SURE_DIGITS) : result).toNumber();
}

function quotient(a: Big, b: Big): number {
  const binary = a.toNumber() / b.toNumber();
  const short = Number(binary.toPrecision(SURE_DIGITS));
  return Number.isFinite(short) && b.times(short).eq(a) ? short : binary;
}

const OPERATORS: Record<string, Operator> = {
  '+': { integers: (a, b) => a + b, decimals: (a, b) => settled(a.plus(b)) },
  '-': { integers: (a, b) => a - b, decimals: (a, b) => settled(a.minus(b)) },
  '*': { integers: (a, b) => a * b, decimals: (a, b) => settled(a.times(b)) },
  '/': { integers: (a, b) => a / b, decimals: quotient },
};

function resultOf({ integers, decimals }: Operator, a: Operand, b: Operand): Operand {
  const whole = typeof a === 'bigint' && typeof b === 'bigint' ? integers(a, b) : undefined;
  if (whole !== undefined && whole === BigInt.asIntN(64, whole)) return whole;
  if (![a, b].every((one) => Number.isFinite(Number(one))))
    throw new Error('an infinite number is computed with');
  return decimals(new Big(String(a)), new Big(String(b)));
}

/** As SQLite reads one: a text counts as the number that it starts with. */
function operandAt({ capi, wasm }: Sqlite3Static, values: number, at: number): Operand | undefined {
  const value = wasm.peekPtr(values + at * 4);
  const type: number = capi.sqlite3_value_type(value);
  if (type === capi.SQLITE_NULL) return undefined;
  const isDecimal =
    type === capi.SQLITE_FLOAT ||
    (type !== capi.SQLITE_INTEGER &&
      /^\s*[-+]?(?:\d+\.|\.\d|\d+e[-+]?\d|\d{20})/i.test(capi.sqlite3_value_text(value)));
  return isDecimal ? capi.sqlite3_value_double(value) : capi.sqlite3_value_int64(value);
}

/** The four operators in decimal, so that `0.1 + 0.2 = 0.3`. Integers and nulls behave as SQLite's own. */
export function addArithmetic(sqlite: Sqlite3Static, db: Database): void {
  const { capi } = sqlite;
  for (const [name, operator] of Object.entries(OPERATORS)) {
    const call = rawFunction(sqlite, 'v(pip)', (context, _count, values) => {
      const [a, b] = [operandAt(sqlite, values, 0), operandAt(sqlite, values, 1)];
      if (a === undefined || b === undefined || (name === '/' && Number(b) === 0)) return;
      const result = resultOf(operator, a, b);
      if (typeof result === 'bigint') capi.sqlite3_result_int64(context, result);
      else capi.sqlite3_result_double(context, result);
    });
    capi.sqlite3_create_function_v2(db, name, 2, capi.SQLITE_UTF8, 0, call, 0, 0, 0);
  }
}
