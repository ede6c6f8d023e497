import { SuppaError } from '../../base/errors.js';
import {
  idOf,
  isBlank,
  objectOr,
  objectsIn,
  textAt,
  type Json,
  type JsonObject,
} from '../../base/json.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { entitySlots } from '../../core/read/entity-slots.js';
import { hiddenFromKey } from '../../core/read/explain-empty.js';
import { isHistory } from '../../core/read/responsible.js';
import { scanRows } from '../../core/read/scan.js';
import { rowOf, slotProjection, valueIn, type Slot } from '../../core/read/slots.js';
import { isClosed } from '../../core/read/stages.js';
import { hasSecretTitle, titleOf } from '../../core/read/titles.js';
import { OWNER, targetOf } from '../../platform/field-kinds.js';
import { mergeProjections } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';
import type { EntitySchema } from '../../ports/schema-api.js';
import { normalText } from '../bulk/find-duplicates.js';
import type { Findings, Flaw } from './findings.js';

/** With fewer records, an empty field says little. */
const FEWEST_TO_JUDGE = 10;

const isDeleted = (link: JsonObject): boolean => link.deletedAt != null;

/** Every check of one entity's data, in one reading of its records. */
class RecordChecks {
  private readonly filled = new Set<Slot>();
  private readonly titles = new Map<string, number>();
  private count = 0;

  constructor(
    private readonly context: ReadContext,
    private readonly findings: Findings,
    private readonly schema: EntitySchema,
    private readonly slots: Slot[],
  ) {}

  take(row: Row): void {
    const { name: entity, isTabularPart } = this.schema;
    if (isTabularPart && objectsIn([row[OWNER] ?? null]).every(isDeleted)) return;
    const title = titleOf(row, this.schema, this.context.language);
    const example = `${title ?? ''} (id ${row.id})`.trim();
    this.count += 1;
    for (const slot of this.slots) this.takeValue(row, slot, example);
    if (entity === 'Tasks') this.takeTask(row, example);
    else if (title && !isTabularPart && !hasSecretTitle(this.schema)) this.takeTitle(row, title);
  }

  finish(): void {
    const entity = this.schema.name;
    for (const slot of this.count >= FEWEST_TO_JUDGE ? this.slots : []) {
      if (!slot.field.isClientField || this.filled.has(slot)) continue;
      const mend =
        slot.path.length > 1
          ? { operation: 'resolve_custom_fields', arguments: { entity_name: entity } }
          : {
              operation: 'update_field',
              arguments: {
                entity_name: entity,
                field_name: slot.name,
                options_json: { showInTable: false },
              },
            };
      this.findings.add(
        { check: 'unused_fields', entity, problem: 'No record has a value in these fields', mend },
        slot.name,
      );
    }
  }

  private takeValue(row: Row, slot: Slot, example: string): void {
    const [value, { name: field }, entity] = [valueIn(row, slot), slot, this.schema.name];
    const update = (filter: JsonObject, to: Json): Flaw['mend'] => ({
      operation: 'update_records',
      arguments: {
        entity_name: entity,
        filters_json: [filter],
        fields_json: rowOf([slot], () => to),
      },
    });
    if (!isBlank(value)) this.filled.add(slot);
    else if (slot.field.definition.required && !slot.field.isEncrypted)
      this.findings.add(
        {
          check: 'empty_required',
          entity,
          field,
          problem: 'A required value is empty',
          mend: update({ field, comparator: 'is null' }, '<a value>'),
        },
        example,
      );
    const isClosedTask = entity === 'Tasks' && (isClosed(row) || field === 'assignedTo');
    const [link] =
      targetOf(slot.field) === undefined || isHistory(slot) || isClosedTask
        ? []
        : objectsIn([value].flat()).filter(isDeleted);
    if (link) {
      const mend = {
        operation: 'restore_record',
        arguments: { entity_name: targetOf(slot.field), record_id: idOf(link) },
      };
      this.findings.add(
        { check: 'deleted_links', entity, field, problem: 'It points at a deleted record', mend },
        `${example} → ${idOf(link) ?? ''}`,
      );
    }
  }

  private takeTask(task: Row, example: string): void {
    const [entity, person] = ['Tasks', objectOr(task.assignedTo)];
    if (isClosed(task)) return;
    if (isDeleted(person)) {
      const mend = {
        operation: 'hand_over',
        arguments: { from: String(idOf(person)), to: '<a person>' },
      };
      this.findings.add(
        {
          check: 'deleted_assignees',
          entity,
          problem: `An open task is assigned to ${textAt(person, 'fullName') ?? idOf(person) ?? ''}, who is deleted`,
          mend,
        },
        example,
      );
    }
    if (task.workflow === null) {
      const mend = {
        operation: 'update_tasks',
        arguments: {
          where_json: {
            active: true,
            filters_json: [{ field: 'workflow', comparator: 'is null' }],
          },
          fields_json: { workflow: '<a workflow>' },
        },
      };
      this.findings.add(
        {
          check: 'no_workflow',
          entity,
          problem: 'An open task has no workflow, so it is in no stage',
          mend,
        },
        example,
      );
    }
  }

  private takeTitle({ id }: Row, title: string): void {
    const [key, entity] = [normalText(title), this.schema.name];
    const first = this.titles.get(key);
    if (first === undefined) return void this.titles.set(key, id);
    const mend = {
      operation: 'merge_records',
      arguments: { entity_name: entity, keep_id: first, merge_ids: String(id) },
    };
    this.findings.add(
      { check: 'duplicates', entity, problem: 'A record has the title of another', mend },
      `${title} (id ${first} and ${id})`,
    );
  }
}

export async function checkRecords(
  context: ReadContext,
  findings: Findings,
  entity: string,
): Promise<void> {
  const hidden = await hiddenFromKey(context, entity);
  if (hidden !== undefined) throw new SuppaError('forbidden', hidden, hidden);
  const [slots, schema] = [await entitySlots(context, entity), await context.schemas.of(entity)];
  const checks = new RecordChecks(context, findings, schema, slots);
  const fields = mergeProjections(
    await slotProjection(context, slots),
    entity === 'Tasks' ? { stage: { status: { value: true } } } : {},
  );
  for await (const rows of scanRows(context, entity, { fields, includeDeletedRelations: true }))
    for (const row of rows) checks.take(row);
  checks.finish();
}
