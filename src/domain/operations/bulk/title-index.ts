import { inBatches, inRequests } from '../../base/batches.js';
import { fold } from '../../base/text/names.js';
import type { CallContext } from '../../core/operation/call-context.js';
import { PAGE_SIZE } from '../../core/read/paging.js';
import { scanRows } from '../../core/read/read-rows.js';
import { labelField, textsOf } from '../../core/read/titles.js';
import { targetOf } from '../../platform/field-kinds.js';
import { where, type Filter } from '../../platform/filters.js';
import type { FieldSchema } from '../../ports/schema-api.js';

/** A table this small is read whole, which also finds a title typed in any letter case. */
const SMALL_TABLE = 1500;

function spellings(name: string): string[] {
  const lower = name.toLowerCase();
  const capitalised = (start: RegExp): string =>
    lower.replace(start, (letter) => letter.toUpperCase());
  return [
    name,
    name.trim(),
    lower,
    name.toUpperCase(),
    capitalised(/^./u),
    capitalised(/(?<=^|[\s-])./gu),
  ];
}

/** The titles and ids of one entity's records, looked up many at a time and remembered. */
export class TitleIndex {
  private readonly idsByTitle = new Map<string, number[]>();
  private readonly titlesById = new Map<number, string[]>();
  private readonly asked = new Set<string>();
  private isWhole: boolean | undefined;

  constructor(
    private readonly context: CallContext,
    readonly entity: string,
    private readonly label: string | undefined,
  ) {}

  async load(titles: string[], ids: number[]): Promise<void> {
    if (titles.length + ids.length === 0) return;
    this.isWhole ??= await this.loadIfSmall();
    if (this.isWhole) return;
    const newIds = [...new Set(ids)].filter((id) => !this.titlesById.has(id));
    const newTitles = [...new Set(titles)].filter((title) => !this.asked.has(title));
    newTitles.forEach((title) => this.asked.add(title));
    const { label } = this;
    await Promise.all([
      ...inBatches(newIds, PAGE_SIZE).map((some) => this.read([where('id', 'in', some)])),
      ...(label === undefined
        ? []
        : inRequests(newTitles, spellings).map((some) =>
            this.read([where(label, 'in', [...new Set(some.flatMap(spellings))])]),
          )),
    ]);
  }

  /** Those spelt exactly so, if there are any. */
  idsOf(title: string): number[] {
    const ids = this.idsByTitle.get(fold(title)) ?? [];
    const exact = ids.length > 1 ? ids.filter((id) => this.titlesOf(id)?.includes(title)) : [];
    return exact.length > 0 ? exact : ids;
  }

  /** Nothing, if there is no such record. */
  titlesOf(id: number): string[] | undefined {
    return this.titlesById.get(id);
  }

  private async loadIfSmall(): Promise<boolean> {
    if ((await this.context.records.count(this.entity, {})) > SMALL_TABLE) return false;
    await this.read([]);
    return true;
  }

  private async read(filters: Filter[]): Promise<void> {
    const { label = 'id' } = this;
    for await (const rows of scanRows(this.context, this.entity, {
      filters,
      fields: { [label]: true },
    })) {
      for (const row of rows.filter(({ id }) => !this.titlesById.has(id))) {
        const titles = label === 'id' ? [] : textsOf(row[label]);
        this.titlesById.set(row.id, titles);
        for (const title of new Set(titles.map(fold))) {
          const ids = this.idsByTitle.get(title) ?? [];
          ids.push(row.id);
          this.idsByTitle.set(title, ids);
        }
      }
    }
  }
}

/** Nothing, where the entity lists hide the target. */
export async function titleIndexFor(
  context: CallContext,
  field: FieldSchema,
): Promise<TitleIndex | undefined> {
  const target = targetOf(field);
  if (target === undefined || !(await context.isVisible(target))) return undefined;
  return new TitleIndex(context, target, await labelField(field, context.schemas));
}
