import { inBatches, inRequests } from '../../base/batches.js';
import { bestMatches } from '../../base/text/name-matching.js';
import { splitName } from '../../base/text/name-words.js';
import { AT_ME, fold, isEmail, letterCases } from '../../base/text/names.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { currentUser } from '../../core/read/current-user.js';
import { emailField } from '../../core/read/email-field.js';
import { MOST_NAMES_READ } from '../../core/read/find-by-name.js';
import { USERS } from '../../core/read/nameables.js';
import { PAGE_SIZE } from '../../core/read/paging.js';
import { scanRows } from '../../core/read/read-rows.js';
import { labelField, textsOf } from '../../core/read/titles.js';
import { targetOf } from '../../platform/field-kinds.js';
import { where, type Filter } from '../../platform/filters.js';
import type { FieldSchema } from '../../ports/schema-api.js';

const soundsIn = (title: string): string[] => splitName(fold(title)).map(({ sound }) => sound);

function addTo(lists: Map<string, number[]>, keys: string[], id: number): void {
  for (const key of new Set(keys)) {
    const ids = lists.get(key) ?? [];
    ids.push(id);
    lists.set(key, ids);
  }
}

/** The titles and ids of one entity's records, looked up many at a time and remembered. */
export class TitleIndex {
  private readonly idsByTitle = new Map<string, number[]>();
  private readonly titlesById = new Map<number, string[]>();
  private readonly asked = new Set<string>();
  private readonly idsByEmail = new Map<string, number[]>();
  private idsBySound: Map<string, number[]> | undefined;
  private isWhole: boolean | undefined;

  constructor(
    private readonly context: ReadContext,
    readonly entity: string,
    private readonly label: string | undefined,
  ) {}

  async load(titles: string[], ids: number[]): Promise<void> {
    if (titles.length + ids.length === 0) return;
    if (this.isPerson && titles.some(isEmail)) await this.loadEmails(titles.filter(isEmail));
    if (this.isPerson && titles.map(fold).includes(AT_ME)) await this.loadCaller();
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
        : inRequests(newTitles, letterCases).map((some) =>
            this.read([where(label, 'in', [...new Set(some.flatMap(letterCases))])]),
          )),
    ]);
  }

  /** Those spelt exactly so, if there are any. */
  idsOf(title: string): number[] {
    const ids = this.idsByTitle.get(fold(title)) ?? [];
    const exact = ids.length > 1 ? ids.filter((id) => this.titlesOf(id)?.includes(title)) : [];
    return exact.length > 0 ? exact : ids;
  }

  /** Those that the text names in full, however it is spelt. Part of a name is no match. */
  idsMeantBy(text: string): number[] {
    const exact = this.idsByEmail.get(fold(text)) ?? this.idsOf(text);
    // Among some of the rows, a loose reading could find one namesake and miss the other.
    if (exact.length > 0 || !this.isWhole) return exact;
    const reading = { isPerson: this.isPerson, wholeOnly: true };
    return bestMatches(text, this.sharingAWord(text), (id) => this.titlesOf(id) ?? [], reading);
  }

  /** Nothing, if there is no such record. */
  titlesOf(id: number): string[] | undefined {
    return this.titlesById.get(id);
  }

  private get isPerson(): boolean {
    return this.entity === USERS.entity;
  }

  /** Spares comparing each cell with every row. */
  private sharingAWord(text: string): number[] {
    const bySound = (this.idsBySound ??= new Map<string, number[]>());
    if (bySound.size === 0) {
      for (const [id, titles] of this.titlesById) addTo(bySound, titles.flatMap(soundsIn), id);
    }
    const lists = soundsIn(text).map((sound) => bySound.get(sound) ?? []);
    // A title must have every word, while a person's name may lack an initial or a patronymic.
    const needed = this.isPerson ? lists : lists.sort((a, b) => a.length - b.length).slice(0, 1);
    return [...new Set(needed.flat())];
  }

  /** `@me` names one person for certain, as an address does. */
  private async loadCaller(): Promise<void> {
    this.idsByEmail.set(AT_ME, [(await currentUser(this.context)).id]);
  }

  private async loadEmails(emails: string[]): Promise<void> {
    const field = await emailField(this.context.schemas, this.entity);
    if (field === undefined) return;
    const unknown = emails.filter((email) => !this.idsByEmail.has(fold(email)));
    for (const some of inRequests(unknown, letterCases)) {
      const filters = [where(field, 'in', [...new Set(some.flatMap(letterCases))])];
      for await (const rows of scanRows(this.context, this.entity, {
        filters,
        fields: { [field]: true },
      })) {
        for (const row of rows) addTo(this.idsByEmail, textsOf(row[field]).map(fold), row.id);
      }
    }
  }

  /** A table that is read whole also gives up a title typed in another case or alphabet. */
  private async loadIfSmall(): Promise<boolean> {
    const most = MOST_NAMES_READ[this.isPerson ? 'people' : 'titles'];
    if ((await this.context.records.count(this.entity, {})) > most) return false;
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
        addTo(this.idsByTitle, titles.map(fold), row.id);
      }
    }
  }
}

/** Nothing, where the entity lists hide the target. */
export async function titleIndexFor(
  context: ReadContext,
  field: FieldSchema,
  by?: string,
): Promise<TitleIndex | undefined> {
  const target = targetOf(field);
  if (target === undefined || !(await context.isVisible(target))) return undefined;
  return new TitleIndex(context, target, by ?? (await labelField(field, context.schemas)));
}
