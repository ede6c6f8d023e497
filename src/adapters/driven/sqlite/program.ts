import type { Database } from '@sqlite.org/sqlite-wasm';
import type {
  ColumnName,
  Slip,
  SqlTable,
  Statement,
  TextComparison,
} from '../../../domain/ports/sql.js';

/** One step of SQLite's virtual machine. A step that opens a table has that `table`. */
type Step = Record<'p1' | 'p2' | 'p3', number> & {
  opcode: string;
  p4: string;
  table: SqlTable | undefined;
};

/**
 * The program that SQLite makes of a statement. Its authorizer would be the documented way to learn
 * what is read, but that leaves out the columns of `using` and of a natural join.
 */
export function programOf(db: Database, sql: string, tables: Map<string, SqlTable>): Step[] {
  const steps = `select opcode, p1, p2, p3, p4, name from bytecode(?)
    left join sqlite_schema on opcode = 'OpenRead' and rootpage = p2 order by addr`;
  return db.selectArrays(steps, [sql]).map(([opcode, p1, p2, p3, p4, name]) => ({
    opcode: typeof opcode === 'string' ? opcode : '',
    p1: Number(p1),
    p2: Number(p2),
    p3: Number(p3),
    p4: typeof p4 === 'string' ? p4 : '',
    table: typeof name === 'string' ? tables.get(name) : undefined,
  }));
}

/** What is known of a register. */
type Held = {
  column?: ColumnName;
  text?: string;
  isConstant?: boolean;
  isInteger?: boolean;
  isDatePart?: boolean;
};

const COMPARISONS = ['Eq', 'Ne', 'Lt', 'Le', 'Gt', 'Ge'];

function constantOf({ opcode, p4 }: Step): Held | undefined {
  if (opcode === 'String8') return { text: p4 };
  if (opcode === 'Integer') return { isConstant: true, isInteger: true };
  return opcode === 'Real' ? {} : undefined;
}

/** Follows the program from top to bottom. What it reads is exact; what it compares is only what shows that way. */
class Trace {
  readonly reads = new Map<string, Set<string>>();
  readonly comparisons: TextComparison[] = [];
  readonly slips = new Set<Slip>();
  private readonly cursors = new Map<number, SqlTable>();
  private readonly registers = new Map<number, Held>();

  constructor(program: Step[]) {
    // A cursor may be opened, and a constant loaded, below the steps that use it.
    for (const step of program) {
      const [{ p1, p2, table }, constant] = [step, constantOf(step)];
      if (constant) this.registers.set(p2, constant);
      if (table) this.cursors.set(p1, table);
      if (table) this.reads.set(table.name, new Set());
    }
    for (const step of program) this.follow(step);
  }

  private follow(step: Step): void {
    const { opcode, p1, p2, p3 } = step;
    const [{ registers }, constant] = [this, constantOf(step)];
    if (constant) registers.set(p2, constant);
    else if (opcode === 'Column') registers.set(p3, this.read(p1, p2));
    else if (opcode === 'Rowid') registers.set(p2, {});
    else if (opcode === 'Copy' || opcode === 'SCopy') registers.set(p2, this.held(p1));
    else if (['Function', 'PureFunc', 'Concat', 'VColumn'].includes(opcode))
      registers.set(p3, { isDatePart: step.p4.startsWith('strftime(') });
    else if (opcode === 'AggFinal') registers.set(p1, { isInteger: step.p4.startsWith('count(') });
    else if (['Add', 'Subtract', 'Multiply'].includes(opcode))
      registers.set(p3, { isInteger: this.areIntegers(step) });
    else if (opcode === 'Divide') this.divide(step);
    else if (opcode === 'Cast') registers.set(p1, {});
    else if (COMPARISONS.includes(opcode)) this.compare(opcode, this.held(p3), this.held(p1));
  }

  private divide(step: Step): void {
    if (this.areIntegers(step)) this.slips.add('division');
    this.registers.set(step.p3, {});
  }

  private areIntegers({ p1, p2 }: Step): boolean {
    return [p1, p2].every((register) => this.held(register).isInteger);
  }

  private held(register: number): Held {
    return this.registers.get(register) ?? {};
  }

  private read(cursor: number, at: number): Held {
    const table = this.cursors.get(cursor);
    const column = table?.columns[at];
    if (!table || !column) return {};
    this.reads.get(table.name)?.add(column.name);
    return {
      column: { table: table.name, column: column.name },
      isInteger: column.type === 'integer',
    };
  }

  /** A step may test the opposite of what was written, so `<=` and `>` are one case. */
  private compare(opcode: string, left: Held, right: Held): void {
    for (const [one, other, ending] of [
      [left, right, ['Le', 'Gt']],
      [right, left, ['Ge', 'Lt']],
    ] satisfies [Held, Held, string[]][]) {
      if (one.isDatePart && other.isConstant) this.slips.add('date-part');
      if (!one.column || other.text === undefined) continue;
      this.comparisons.push({
        ...one.column,
        text: other.text,
        isEquality: opcode === 'Eq' || opcode === 'Ne',
        endsAtText: ending.includes(opcode),
      });
    }
  }
}

export function traceProgram(program: Step[]): Omit<Statement, 'columns' | 'functions'> {
  const { reads, comparisons, slips } = new Trace(program);
  return {
    reads: [...reads].map(([table, columns]) => ({ table, columns: [...columns] })),
    texts: program.flatMap((step) => constantOf(step)?.text ?? []),
    comparisons,
    slips: [...slips],
  };
}
