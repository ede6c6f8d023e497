import { unlessRefused } from '../../base/errors.js';
import { idOf, isJsonObject, omitKeys, type Json } from '../../base/json.js';
import { isEnum, targetOf } from '../../platform/field-kinds.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import type { ReadContext } from '../call/call-context.js';
import { titlesOf } from '../change/readable-rows.js';
import { enumValues } from '../read/enum-values.js';
import { everyCustomField } from '../read/field-sets.js';
import { inLanguage } from '../read/titles.js';
import { spelledOut, type Words } from './words.js';

/** What people call entities, fields and records. Whatever cannot be read goes by its name or id. */
export class Labels {
  private readonly titles = new Map<string, string | null>();

  constructor(
    private readonly context: ReadContext,
    private readonly words: Words,
  ) {}

  async ofEntity(entity: string): Promise<string> {
    const schema = await unlessRefused(this.context.schemas.of(entity));
    return this.said(schema?.title) ?? entity;
  }

  ofField(name: string, field: FieldSchema | undefined): string {
    const [{ labels }, { language }] = [this.words, this.context];
    const own = Object.hasOwn(labels, name) ? labels[name] : undefined;
    return field?.title[language] ?? own ?? this.said(field?.title) ?? spelledOut(name);
  }

  async fields(entity: string | undefined): Promise<FieldSchema[]> {
    if (entity === undefined) return [];
    return (await unlessRefused(this.context.schemas.of(entity)))?.fields ?? [];
  }

  async customFields(entity: string): Promise<FieldSchema[]> {
    const placed = await unlessRefused(everyCustomField(this.context, entity));
    return placed?.map(({ field }) => field) ?? [];
  }

  /** The title of each record, in one request for those not met before. */
  private async ofRecords(entity: string, ids: number[]): Promise<(string | null)[]> {
    const key = (id: number): string => `${entity} ${id}`;
    const missing = ids.filter((id) => !this.titles.has(key(id)));
    if (missing.length > 0) {
      const found = await titlesOf(this.context, entity, missing);
      for (const id of missing) this.titles.set(key(id), found.get(id) ?? null);
    }
    return ids.map((id) => this.titles.get(key(id)) ?? null);
  }

  /** The title of each record or enum value that a field points at. */
  async ofRelated(field: FieldSchema, related: Json[]): Promise<(string | null)[]> {
    if (isEnum(field)) return this.ofEnumValues(field, related);
    const untitled = related.flatMap((one) => (this.carried(one) ? [] : (idOf(one) ?? [])));
    const titles = await this.ofRecords(targetOf(field) ?? '', untitled);
    return related.map(
      (one) => this.carried(one) ?? titles[untitled.indexOf(idOf(one) ?? 0)] ?? null,
    );
  }

  /** The title that a projected record brings along. */
  carried(record: Json): string | undefined {
    if (!isJsonObject(record)) return undefined;
    const [label, ...others] = Object.values(omitKeys(record, ['id', 'deletedAt']));
    return others.length === 0 && typeof label !== 'number' ? this.said(label) : undefined;
  }

  private said(title: Json | undefined): string | undefined {
    return inLanguage(title, this.context.language);
  }

  private async ofEnumValues(field: FieldSchema, related: Json[]): Promise<(string | null)[]> {
    const group = field.subType ?? field.relationTarget ?? '';
    const rows = (await unlessRefused(enumValues(this.context, group))) ?? [];
    return related.map((one) => {
      const row = rows.find(({ id, value }) => id === idOf(one) || value === one);
      return this.said(row?.title) ?? this.said(row?.value) ?? this.carried(one) ?? null;
    });
  }
}
