import type { JsonObject } from '../../base/json.js';
import { forPerson, type Remark } from '../../base/notices.js';
import { includesName, isSameName } from '../../base/text/names.js';
import {
  AUTOMATION_RUNS,
  AUTOMATIONS,
  BLOCKS,
  LINKS,
  MENU_ITEMS,
  SETS,
  WORKSPACES,
} from '../../platform/entity-names.js';
import { ENVELOPE, isFarSide, valuesTableOf } from '../../platform/field-kinds.js';
import type { ChangedRow } from '../call/changed-row.js';
import { idsNamedBy, type Plan, type Write } from '../call/plan.js';
import { describeStep, effectOf } from '../call/step-watcher.js';
import type { Judge } from '../change/rehearse.js';
import type { WriteEffect } from '../settings/effects.js';
import {
  assertAllowed,
  assertBatchFits,
  isDataOnly,
  refusal,
  type Policy,
  type Verb,
} from '../settings/policy.js';
import { movedRows } from '../write/moved-rows.js';
import type { EntityLists } from './entity-lists.js';

/** The platform keeps its own structure in tables, which the record tools could write too. */
const STRUCTURE = [
  'Entities',
  'Fields',
  'Enums',
  'Forms',
  SETS,
  LINKS,
  AUTOMATIONS,
  AUTOMATION_RUNS,
  WORKSPACES,
  MENU_ITEMS,
];

/** A way in which a write concerns an entity. To `reshape` is to change its schema. */
type Touch = { entity: string; verb: Verb | 'reshape' };

const EFFECT_OF: Record<Touch['verb'], WriteEffect> = {
  create: 'create',
  update: 'change',
  delete: 'delete',
  reshape: 'change',
};

/** The values that a step writes, each with those that it replaces. */
function changesIn(step: Write): { values: JsonObject; before?: JsonObject }[] {
  if (step.kind === 'insert') return step.rows.map((values) => ({ values }));
  return step.kind === 'update' ? [step] : [];
}

/** Judges each write by the mode and the entity lists, whatever its operation declared. */
export class WriteRules implements Judge {
  moved = 0;
  /** A batch that the tenant refuses is sent again in halves, so each row counts once. */
  private readonly changed = new Set<string>();

  constructor(
    private readonly policy: Policy,
    private readonly lists: EntityLists,
    private readonly plan: Plan,
  ) {}

  /** Fails if the writes so far change more rows than one call may. */
  assertFits(): void {
    assertBatchFits(this.changed.size + this.moved, this.policy);
  }

  /** The same as a warning. */
  get excess(): Remark | undefined {
    const [rows, most] = [this.changed.size + this.moved, this.policy.maxBatchWrites];
    if (rows <= most) return undefined;
    return forPerson(
      'risk',
      `It cannot be applied as it is: it changes ${rows} rows, and SUPPA_MAX_BATCH_WRITES allows ${most}. Take fewer, or set SUPPA_MAX_BATCH_WRITES=${rows}.`,
      `У такому вигляді зміну не буде застосовано: вона зачіпає рядків: ${rows}, а SUPPA_MAX_BATCH_WRITES дозволяє ${most}. Візьміть менше або задайте SUPPA_MAX_BATCH_WRITES=${rows}.`,
      { rows, limit: most },
    );
  }

  async announced(rows: ChangedRow[]): Promise<void> {
    for (const entity of new Set(rows.map((row) => row.entity)))
      await this.assertTouch({ entity, verb: 'reshape' });
  }

  async intent(step: Write): Promise<void> {
    assertAllowed(
      describeStep(step),
      { effect: effectOf(step), structural: step.kind === 'build' },
      this.policy,
    );
    // A page counts as one thing, however many blocks it has.
    if (step.entity !== BLOCKS && this.plan.undoes === undefined) {
      const moved = await movedRows(this.lists.schemas, step.entity, changesIn(step));
      this.moved += moved;
      if (step.kind === 'update' || 'ids' in step)
        for (const id of idsNamedBy(step)) this.changed.add(`${step.entity} ${id}`);
    }
    if (!isDataOnly(this.policy) && !this.hasLists) return;
    for (const touch of await this.touchesOf(step)) await this.assertTouch(touch);
    if (this.hasLists) await this.assertOwners(await this.ownersOf(step));
  }

  private get hasLists(): boolean {
    return this.policy.writableEntities !== undefined || this.lists.hidesAny;
  }

  /** Forms and enum values are part of their entity's schema. */
  private async assertOwners(owners: string[]): Promise<void> {
    for (const entity of owners) await this.assertTouch({ entity, verb: 'reshape' });
  }

  private async ownersOf(step: Write): Promise<string[]> {
    const { owners, schemas } = this.lists;
    if (step.kind !== 'build') {
      const values = changesIn(step).map((change) => change.values);
      return owners.of(step.entity, idsNamedBy(step), values);
    }
    // A group may belong to another entity than the one through which it was named.
    return step.action === 'add enum values' && step.entityId !== (await schemas.of(step.entity)).id
      ? [await owners.nameOf(step.entityId)]
      : [];
  }

  private async assertTouch(touch: Touch): Promise<void> {
    const { entity, verb } = touch;
    const structural =
      isDataOnly(this.policy) && (verb === 'reshape' || (await this.isStructure(entity)));
    assertAllowed(`writing to ${entity}`, { effect: EFFECT_OF[verb], structural }, this.policy);
    await this.lists.assertWritable(entity);
    if (!(await this.isGranted(touch)))
      throw refusal(`SUPPA_WRITABLE_ENTITIES does not let anyone ${verb} ${entity}.`);
  }

  private async isGranted({ entity, verb }: Touch): Promise<boolean> {
    const grants = this.policy.writableEntities;
    if (!grants) return true;
    const has = (name: string, wanted: Touch['verb']): boolean =>
      grants.some((grant) => isSameName(grant.entity, name) && (grant.verb ?? wanted) === wanted);
    if (has(entity, verb)) return true;
    const [, ...owners] = await this.lists.lineOf(entity);
    // Whatever happens to a record's comments, rows or blocks updates that record.
    return owners.some((owner) => has(owner, verb) || (verb !== 'reshape' && has(owner, 'update')));
  }

  private async isStructure(entity: string): Promise<boolean> {
    return (await this.lists.lineOf(entity)).some((name) => includesName(STRUCTURE, name));
  }

  private async touchesOf(step: Write): Promise<Touch[]> {
    const { entity } = step;
    switch (step.kind) {
      case 'build':
        return [
          { entity: ('parent' in step ? step.parent : undefined) ?? entity, verb: 'reshape' },
        ];
      case 'insert':
        return [{ entity, verb: 'create' }, ...(await this.ownedRows(entity, step.rows))];
      case 'update':
        return [{ entity, verb: 'update' }, ...(await this.ownedRows(entity, [step.values]))];
      case 'copy':
        if (step.options.files) await this.lists.assertVisible('Files', true);
        return [
          { entity, verb: 'create' },
          ...(step.options.relations ? await this.partsOf(entity) : []),
        ];
      case 'upload':
        await this.lists.assertVisible('Files', true);
        return [{ entity, verb: 'update' }];
      case 'remove':
        return [{ entity, verb: 'delete' }];
      case 'restore':
      case 'move':
        return [{ entity, verb: 'update' }];
    }
  }

  /** The far side of a relation is stored in the rows that it lists, so writing it writes them. */
  private async ownedRows(entity: string, rows: JsonObject[]): Promise<Touch[]> {
    const written = new Set(rows.flatMap((row) => Object.keys(row)));
    if (written.has(ENVELOPE)) await this.lists.assertVisible(valuesTableOf(entity));
    const { fields } = await this.lists.schemas.of(entity);
    return fields.flatMap(({ name, type, relationTarget }): Touch[] =>
      isFarSide({ type }) && written.has(name) && relationTarget
        ? [{ entity: relationTarget, verb: 'update' }]
        : [],
    );
  }

  private async partsOf(entity: string): Promise<Touch[]> {
    const parts = (await this.lists.schemas.entities()).filter(({ parent }) => parent === entity);
    return parts.map(({ name }) => ({ entity: name, verb: 'create' }));
  }
}
