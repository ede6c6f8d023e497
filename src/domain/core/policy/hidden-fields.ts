import { SuppaError, unlessRefused } from '../../base/errors.js';
import { objectsIn, type JsonObject } from '../../base/json.js';
import { includesName, isSameName } from '../../base/text/names.js';
import { nearestHint } from '../../base/text/nearest.js';
import { ENVELOPE, isFarSide, targetOf, valuesTableOf } from '../../platform/field-kinds.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import { describedCustomSlots, ownSlot, type Slot } from '../read/slots.js';
import type { Schemas } from '../schemas/schemas.js';
import type { FieldName } from '../settings/policy.js';

/** Every record is found, dated and deleted by these. */
const NEVER_HIDDEN = ['id', 'createdAt', 'updatedAt', 'deletedAt', ENVELOPE];

/** The platform keeps a task's description twice. */
const DESCRIPTIONS = ['htmlDescription', 'plainDescription'];

/** `convert_field` leaves a field's values in another, such as `payOld` or `payAsNumeric`. */
const CONVERSION_COPY = /(Old\d*|As[A-Z]\w*)$/;

/** The fields that SUPPA_DENIED_FIELDS hides. */
export class HiddenFields {
  private checked: Promise<void> | undefined;

  constructor(
    private readonly denied: FieldName[],
    /** Not the guarded ones. */
    private readonly schemas: Schemas,
  ) {}

  get hidesAny(): boolean {
    return this.denied.length > 0;
  }

  /** Whether the entity, or its table of custom values, has any. */
  areIn(entity: string): boolean {
    return this.deniedIn(entity).length > 0;
  }

  async hides(entity: string, name: string): Promise<boolean> {
    if (!this.hidesAny) return false;
    const [own, bare] = [this.deniedIn(entity), name.replace(`${ENVELOPE}.`, '')];
    const names =
      isSameName(entity, 'Tasks') && DESCRIPTIONS.includes(bare)
        ? DESCRIPTIONS
        : [bare, bare.replace(CONVERSION_COPY, '')];
    return names.some((one) => includesName(own, one)) || this.isFarSideOfHidden(entity, name);
  }

  /** By entity, the paths of those that hold files. */
  async filePaths(): Promise<{ entity: string; path: string }[]> {
    const slots = await Promise.all(this.denied.map((one) => this.slotOf(one)));
    return slots.flatMap(({ entity, slot }) =>
      targetOf(slot.field) === 'Files' ? { entity, path: slot.name } : [],
    );
  }

  /** A name that the tenant lacks would hide nothing, as after a rename, so nothing is shown until it is corrected. */
  assertKnown(): Promise<void> {
    return (this.checked ??= Promise.all(this.denied.map((one) => this.slotOf(one))).then(
      () => undefined,
    ));
  }

  /** Takes them out of a reply, since a tenant may send more of a record than it was asked for. */
  async strip(entity: string, rows: JsonObject[]): Promise<void> {
    for (const name of this.hidesAny ? new Set(rows.flatMap((row) => Object.keys(row))) : []) {
      if (await this.hides(entity, name)) for (const row of rows) Reflect.deleteProperty(row, name);
      const inner = rows.flatMap((row) => objectsIn([row[name] ?? null].flat()));
      const field = inner.length > 0 ? await this.fieldOf(entity, name) : undefined;
      const target = name === ENVELOPE ? valuesTableOf(entity) : field && targetOf(field);
      if (target !== undefined) await this.strip(target, inner);
    }
  }

  /** A tenant's refusal may quote the value that it is about. */
  withoutValues(entity: string, error: unknown): unknown {
    const isAbout =
      error instanceof SuppaError &&
      this.deniedIn(entity).some((name) =>
        error.message.toLowerCase().includes(name.toLowerCase()),
      );
    if (!isAbout) return error;
    return new SuppaError(
      error.code,
      `The tenant refused a write to ${entity} because of a field that SUPPA_DENIED_FIELDS hides.`,
      'Make that change in Suppa itself.',
    );
  }

  private deniedIn(entity: string): string[] {
    return this.denied.flatMap((one) =>
      includesName([one.entity, valuesTableOf(one.entity)], entity) ? one.field : [],
    );
  }

  private async fieldOf(entity: string, name: string): Promise<FieldSchema | undefined> {
    return (await unlessRefused(this.schemas.of(entity)))?.fields.find((field) =>
      isSameName(field.name, name),
    );
  }

  /** A company's list of deals would tell each deal's hidden company. */
  private async isFarSideOfHidden(entity: string, name: string): Promise<boolean> {
    const field = await this.fieldOf(entity, name);
    const target = (field && isFarSide(field) && field.relationTarget) || '';
    const hidden = await Promise.all(this.deniedIn(target).map((one) => this.fieldOf(target, one)));
    return hidden.some((one) => one && isSameName(targetOf(one) ?? '', entity));
  }

  private async slotOf(named: FieldName): Promise<{ entity: string; slot: Slot }> {
    const entities = (await this.schemas.entities()).map(({ name }) => name);
    const entity = entities.find((name) => isSameName(name, named.entity));
    const slots =
      entity === undefined
        ? []
        : [
            ...(await this.schemas.of(entity)).fields.map(ownSlot),
            ...(await describedCustomSlots(this.schemas, entity)),
          ];
    const slot = slots.find(({ field }) => isSameName(field.name, named.field));
    if (entity !== undefined && slot && !NEVER_HIDDEN.includes(slot.name) && !isFarSide(slot.field))
      return { entity, slot };
    const hint =
      entity === undefined
        ? nearestHint(named.entity, entities)
        : nearestHint(
            named.field,
            slots.map(({ field }) => field.name),
          );
    throw new SuppaError(
      'invalid_setting',
      `SUPPA_DENIED_FIELDS names ${named.entity}.${named.field}, which ${slot ? `cannot be hidden.${isFarSide(slot.field) ? ' It lists other records: hide those with SUPPA_DENIED_ENTITIES.' : ''}` : `this tenant does not have.${hint}`}`,
      'Whoever configures this installation must correct it. Nothing is read or written until then.',
    );
  }
}
