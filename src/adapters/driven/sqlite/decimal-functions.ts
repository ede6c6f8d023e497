import type { Database, Sqlite3Static } from '@sqlite.org/sqlite-wasm';
import Big from 'big.js';
import { rawFunction } from './raw-function.js';

const NUMERAL = /^-?\d+(?:\.\d+)?$/;
const NOISY = /(?<![\d.])\d{1,12}\.\d{0,8}(?:0{4}|9{4})\d{1,12}(?![\de])|-?\d\.\d{10,}e-\d\d/g;
const MOST_PLACES = 8;

/** What binary arithmetic leaves in a decimal. A difference has that of its operands, however small it is itself. */
export class Noise {
  private largest = 1e6;

  meet(number: number): void {
    this.largest = Math.max(this.largest, Math.abs(number));
  }

  removedFrom(number: number): number {
    const isClean =
      Number(number.toFixed(2)) === number || Number(number.toPrecision(10)) === number;
    if (isClean) return number || 0;
    const reach = Math.max(this.largest, Math.abs(number)) * 4 * Number.EPSILON;
    for (let places = 0; places <= MOST_PLACES; places += 1) {
      const near = Number(number.toFixed(places));
      // A quotient's own digits would rarely come this near.
      const bound = places <= 2 ? 1e-4 : 10 ** (-places - 4);
      if (Math.abs(near - number) <= Math.min(reach, bound)) return near || 0;
    }
    return Number(number.toPrecision(15));
  }

  /** As in `'Debt: ' || (amount - paid)`. A stored text stays as it is. */
  removedFromText(text: string, isComputed: () => boolean): string {
    return text.replace(NOISY, (numeral) =>
      numeral.length > 15 && isComputed() ? String(this.removedFrom(Number(numeral))) : numeral,
    );
  }
}

type Tally = { sum: Big; count: number; decimals: number };

class RawFunctions {
  constructor(
    private readonly sqlite: Sqlite3Static,
    private readonly db: Database,
    private readonly noise: Noise,
  ) {}

  addRound(arity: number): void {
    const { capi } = this.sqlite;
    const round = rawFunction(this.sqlite, 'v(pip)', (context, _count, values) => {
      const value = this.numberAt(values, 0, 'round');
      const places = arity === 1 ? 0 : this.numberAt(values, 1, 'round')?.value.toNumber();
      if (!value || places === undefined) return;
      const rounded = value.value.round(Math.trunc(places), Big.roundHalfUp);
      capi.sqlite3_result_double(context, rounded.toNumber());
    });
    capi.sqlite3_create_function_v2(this.db, 'round', arity, capi.SQLITE_UTF8, 0, round, 0, 0, 0);
  }

  /** SQLite's own would make 434 of `floor(4.35 * 100)`. */
  addCut(name: string, cut: (number: number) => number): void {
    const { capi } = this.sqlite;
    const call = rawFunction(this.sqlite, 'v(pip)', (context, _count, values) => {
      const { value, isDecimal } = this.numberAt(values, 0, name) ?? {};
      if (!value) return;
      if (isDecimal) capi.sqlite3_result_double(context, cut(value.toNumber()));
      else capi.sqlite3_result_int64(context, BigInt(value.toFixed()));
    });
    capi.sqlite3_create_function_v2(this.db, name, 1, capi.SQLITE_UTF8, 0, call, 0, 0, 0);
  }

  addTotal(name: 'sum' | 'total' | 'avg'): void {
    const { capi } = this.sqlite;
    const tallies = new Map<number, Tally>();
    const adding = (sign: number): number =>
      rawFunction(this.sqlite, 'v(pip)', (context, _count, values) => {
        const [key, number] = [
          capi.sqlite3_aggregate_context(context, 1),
          this.numberAt(values, 0, name),
        ];
        if (!number) return;
        const tally = tallies.get(key) ?? { sum: new Big(0), count: 0, decimals: 0 };
        tally.sum = sign > 0 ? tally.sum.plus(number.value) : tally.sum.minus(number.value);
        tally.count += sign;
        tally.decimals += sign * Number(number.isDecimal);
        tallies.set(key, tally);
      });
    const giving = (isFinal: boolean): number =>
      rawFunction(this.sqlite, 'v(p)', (context) => {
        const key = capi.sqlite3_aggregate_context(context, 0);
        this.give(context, name, tallies.get(key));
        if (isFinal) tallies.delete(key);
      });
    const [step, final, value, inverse] = [adding(1), giving(true), giving(false), adding(-1)];
    capi.sqlite3_create_window_function(
      this.db,
      name,
      1,
      capi.SQLITE_UTF8,
      0,
      step,
      final,
      value,
      inverse,
      0,
    );
  }

  private give(context: number, name: string, tally: Tally | undefined): void {
    const { capi } = this.sqlite;
    const { sum = new Big(0), count = 0, decimals = 0 } = tally ?? {};
    if (count === 0 && name !== 'total') return;
    this.noise.meet(sum.toNumber());
    if (name === 'sum' && decimals === 0 && sum.abs().lt(2 ** 63))
      capi.sqlite3_result_int64(context, BigInt(sum.toFixed()));
    else capi.sqlite3_result_double(context, (name === 'avg' ? sum.div(count) : sum).toNumber());
  }

  /** SQLite would count a word as 0. */
  private numberAt(
    values: number,
    at: number,
    name: string,
  ): { value: Big; isDecimal: boolean } | undefined {
    const { capi, wasm } = this.sqlite;
    const value = wasm.peekPtr(values + at * 4);
    const type: number = capi.sqlite3_value_type(value);
    if (type === capi.SQLITE_NULL) return undefined;
    if (type === capi.SQLITE_FLOAT)
      return {
        value: new Big(this.noise.removedFrom(capi.sqlite3_value_double(value))),
        isDecimal: true,
      };
    const text = capi.sqlite3_value_text(value).trim();
    if (NUMERAL.test(text)) return { value: new Big(text), isDecimal: text.includes('.') };
    throw new Error(`${name}() takes numbers, and met ${JSON.stringify(text.slice(0, 50))}`);
  }
}

/** Sums are exact, and a half is rounded up in decimal: SQLite makes 1.0 of `round(1.005, 2)`. */
export function addDecimalFunctions(sqlite: Sqlite3Static, db: Database, noise: Noise): void {
  const functions = new RawFunctions(sqlite, db, noise);
  for (const name of ['sum', 'total', 'avg'] as const) functions.addTotal(name);
  for (const arity of [1, 2]) functions.addRound(arity);
  const cuts = { floor: Math.floor, ceil: Math.ceil, ceiling: Math.ceil, trunc: Math.trunc };
  for (const [name, cut] of Object.entries(cuts)) functions.addCut(name, cut);
}
