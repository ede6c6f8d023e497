const MOST_EXAMPLES = 5;
/** A tenant may word each refusal in its own way. */
const MOST_ENTRIES = 100;

/** With no `field`, whole rows. With no `rows`, a field or an entity that was not read. */
export type Left = {
  entity: string;
  field?: string | undefined;
  reason: string;
  rows?: number;
  examples?: string[];
};

/** What a copy does not carry, with the rows that share a reason counted together. */
export class LeftBehind {
  private readonly entries = new Map<string, Left & { rows: number; examples: string[] }>();

  add(entity: string, field: string | undefined, why: string, example: string): void {
    const isListed =
      this.entries.size < MOST_ENTRIES || this.entries.has(`${entity} ${field} ${why}`);
    const reason = isListed ? why : 'other reasons';
    const key = `${entity} ${field} ${reason}`;
    const entry = this.entries.get(key) ?? { entity, field, reason, rows: 0, examples: [] };
    entry.rows += 1;
    if (entry.examples.length < MOST_EXAMPLES && !entry.examples.includes(example))
      entry.examples.push(example);
    this.entries.set(key, entry);
  }

  list(): Left[] {
    return [...this.entries.values()];
  }
}
