import { inBatches } from '../../../base/batches.js';
import { SuppaError } from '../../../base/errors.js';
import { idOf } from '../../../base/json.js';
import { nearestHint } from '../../../base/text/nearest.js';
import { idRanges, quote } from '../../../base/text/quote.js';
import { oncePerCall, type ReadContext } from '../../../core/call/call-context.js';
import { entitySlots } from '../../../core/read/entity-slots.js';
import { PAGE_SIZE } from '../../../core/read/paging.js';
import { rowsById } from '../../../core/read/read-rows.js';
import { scanRows } from '../../../core/read/scan.js';
import { ownSlot } from '../../../core/read/slots.js';
import { labelField } from '../../../core/read/titles.js';
import { partNamed } from '../../../core/write/tabular-rows.js';
import { ENVELOPE, isEnum, isToMany, OWNER, targetOf } from '../../../platform/field-kinds.js';
import { where } from '../../../platform/filters.js';
import {
  mergeProjections,
  projectionOfPath,
  type Projection,
} from '../../../platform/projection.js';
import type { Row } from '../../../ports/records-api.js';
import type { FieldSchema } from '../../../ports/schema-api.js';

const slotsIn = oncePerCall(entitySlots);

/** Where a placeholder's name leads from a record. */
export type Lead = { path: string[]; field: FieldSchema };

/** A list that a section repeats over. A tabular part's rows are read apart, and put under its name. */
export type List = { path: string[]; shape: RecordShape };

/** What a template asks of one entity's records, as it is learnt from the placeholders. */
export class RecordShape {
  fields: Projection = { id: true };
  readonly parts = new Map<string, RecordShape>();
  private readonly related = new Map<string, RecordShape>();

  constructor(
    private readonly context: ReadContext,
    readonly entity: string,
  ) {}

  get projection(): Projection {
    return [...this.related].reduce(
      (all, [path, shape]) => mergeProjections(all, projectionOfPath(path, shape.projection)),
      this.fields,
    );
  }

  /** The names that may begin a placeholder. */
  async names(): Promise<string[]> {
    const parts = await this.context.schemas.tabularParts(this.entity);
    const short = parts.map(({ name }) =>
      name.replace(this.entity, '').replace(/^./, (first) => first.toLowerCase()),
    );
    return [...(await slotsIn(this.context, this.entity)).map(({ field }) => field.name), ...short];
  }

  /** Nothing, if the record has no field of its first name. A relation leads on to its title. */
  async lead(typed: string): Promise<Lead | undefined> {
    const found = await this.fieldAt(typed);
    if (!found) return undefined;
    const { path, field } = found;
    const label =
      targetOf(field) === undefined
        ? undefined
        : ((await labelField(field, this.context.schemas)) ?? 'id');
    const asked: Projection[string] = label === undefined ? true : { id: true, [label]: true };
    this.fields = mergeProjections(this.fields, projectionOfPath(path.join('.'), asked));
    return { path: label === undefined ? path : [...path, label], field };
  }

  /** Nothing, unless the name is that of a tabular part or of a relation to many records. */
  async list(typed: string): Promise<List | undefined> {
    const part = await partNamed(this.context, this.entity, [typed, [{}]]);
    const found = part === undefined ? await this.fieldAt(typed) : undefined;
    const target =
      part ??
      (found && isToMany(found.field) && !isEnum(found.field) ? targetOf(found.field) : undefined);
    if (target === undefined) return undefined;
    const [shapes, path] = found ? [this.related, found.path] : [this.parts, [`rows of ${target}`]];
    const shape = shapes.get(path.join('.')) ?? new RecordShape(this.context, target);
    shapes.set(path.join('.'), shape);
    return { path, shape };
  }

  private async fieldAt(typed: string): Promise<Lead | undefined> {
    const [first = '', ...rest] = typed.replace(`${ENVELOPE}.`, '').split('.');
    const slots = await slotsIn(this.context, this.entity);
    const own = await this.context.schemas.field(this.entity, first);
    const slot = own ? ownSlot(own) : slots.find(({ field }) => field.name === first);
    const target = slot && targetOf(slot.field);
    if (!slot || rest.length === 0) return slot;
    const inner = target === undefined ? undefined : new RecordShape(this.context, target);
    const found = await inner?.fieldAt(rest.join('.'));
    if (found) return { path: [...slot.path, ...found.path], field: found.field };
    const hint = nearestHint(rest[0] ?? '', (await inner?.names()) ?? []);
    throw new SuppaError(
      'unknown_field',
      `${target ?? first} has no field ${quote(rest[0])}.${hint}`,
      `describe_entity lists the fields of ${target ?? this.entity}.`,
    );
  }
}

/** The records with their tabular rows, in a number of requests that hardly grows with theirs. */
export async function readShaped(
  context: ReadContext,
  shape: RecordShape,
  ids: number[],
): Promise<Row[]> {
  const { entity } = shape;
  const found = await rowsById(context, entity, ids, { defaults: {}, fields: shape.projection });
  const missing = ids.filter((id) => !found.has(id));
  if (missing.length > 0)
    throw new SuppaError(
      'not_found',
      `${entity} has no record ${idRanges(missing)}.`,
      'Find the right ids with search_records.',
    );
  for (const [key, part] of shape.parts) {
    const fields = mergeProjections(part.projection, { [OWNER]: { id: true } });
    const lists = new Map(ids.map((id) => [id, new Array<Row>()]));
    for (const some of inBatches(ids, PAGE_SIZE))
      for await (const rows of scanRows(context, part.entity, {
        fields,
        verbatim: true,
        filters: [where(`${OWNER}.id`, 'in', some)],
      }))
        for (const row of rows) lists.get(idOf(row[OWNER]) ?? 0)?.push(row);
    for (const [id, row] of found) row[key] = lists.get(id) ?? [];
  }
  return ids.flatMap((id) => found.get(id) ?? []);
}
