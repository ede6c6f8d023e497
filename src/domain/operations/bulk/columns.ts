import { invalidArgument, SuppaError } from '../../base/errors.js';
import { entriesOf, type JsonObject } from '../../base/json.js';
import { fold } from '../../base/text/names.js';
import { nearestHint } from '../../base/text/nearest.js';
import { quote } from '../../base/text/quote.js';
import { textsOf } from '../../core/read/titles.js';
import type { Slot } from '../../core/write/slots.js';
import { isNumber } from '../../platform/field-kinds.js';
import { whyNotImported } from './entity-slots.js';

/** A header without the differences that people do not mean. */
const bare = (name: string): string => fold(name).replace(/[\s_*:\-\u200B\uFEFF]/g, '');

/** `Сума, грн` or `Weight (kg)`. A scale such as `тис. грн` is no unit: it changes the number. */
const UNIT =
  /(?:, ?| ?[([]| )(?:грн|uah|usd|eur|[₴$€£%]|шт|од|кг|т|л|м|км|год|pcs|kg|km)\.?[)\]]?$/;

export const isUnit = (text: string): boolean => ` ${fold(text)}`.replace(UNIT, '') === '';

/** Tells which field each header means, and keeps the headers that mean none. */
export class Columns {
  /** By header, the reason. */
  readonly ignored = new Map<string, string>();
  readonly used = new Map<string, Slot>();
  private readonly mapping = new Map<string, { header: string; slot: Slot | null }>();

  constructor(
    readonly entity: string,
    private readonly slots: Slot[],
    mapping: JsonObject,
  ) {
    for (const [header, target] of entriesOf(mapping)) {
      const isSkipped = target === null || target === '' || target === false;
      this.mapping.set(bare(header), {
        header,
        slot: isSkipped ? null : this.named(textsOf(target)[0] ?? '', 'mapping_json'),
      });
    }
  }

  /** The field that an argument names. */
  named(name: string, argument: string): Slot {
    const [slot, ...others] = this.candidates(name);
    if (slot && others.length === 0) return slot;
    const hint = nearestHint(
      name,
      this.slots.map((one) => one.name),
    );
    throw new SuppaError(
      'unknown_field',
      `${argument}: ${quote(name)} names no one field of ${this.entity}.${hint}`,
      'describe_entity lists its fields.',
    );
  }

  isKnown(header: string): boolean {
    return this.mapping.has(bare(header)) || this.candidates(header).length > 0;
  }

  slotOf(header: string): Slot | undefined {
    const mapped = this.mapping.get(bare(header));
    return mapped ? (mapped.slot ?? undefined) : this.candidates(header)[0];
  }

  /** Whether a total may add this column up. Digits in a code or an id are no amount. */
  mayBeSummed(header: string): boolean {
    const slot = this.slotOf(header);
    return !slot || (isNumber(slot.field) && slot.name !== 'id');
  }

  /** The field under each header, or nothing where the column is left out. */
  match(headers: string[], keys: Slot[]): (Slot | undefined)[] {
    const slots = headers.map((header) => this.slotFor(header, keys));
    const second = slots.findIndex((slot, at) => slot && slots.indexOf(slot) < at);
    if (second === -1) return slots;
    throw invalidArgument(
      `The columns ${quote(headers[slots.indexOf(slots[second])])} and ${quote(headers[second])} both mean ${slots[second]?.name ?? ''}.`,
      'Leave one out with mapping_json, as in {"Header": null}, or rename it.',
    );
  }

  /** Fails where `mapping_json` speaks of a column that the file lacks. */
  assertMappingMet(): void {
    const met = [...this.used.keys(), ...this.ignored.keys()];
    const [, missing] =
      [...this.mapping].find(([name]) => !met.some((header) => bare(header) === name)) ?? [];
    if (!missing) return;
    throw invalidArgument(
      `mapping_json names the column ${quote(missing.header)}, which the file lacks.${nearestHint(missing.header, met)}`,
      'Write {"Header in the file": "field"}.',
    );
  }

  private slotFor(header: string, keys: Slot[]): Slot | undefined {
    const mapped = this.mapping.get(bare(header));
    const [slot, ...others] = mapped ? [mapped.slot ?? []].flat() : this.candidates(header);
    if (slot && others.length > 0) {
      const names = [slot, ...others].map(({ name }) => name).join(' or ');
      throw invalidArgument(
        `The column ${quote(header)} can mean ${names}.`,
        'Say which with mapping_json.',
      );
    }
    const why = slot
      ? keys.includes(slot)
        ? undefined
        : whyNotImported(slot)
      : mapped
        ? 'mapping_json leaves it out'
        : this.whyUnknown(header);
    if (why !== undefined) this.ignored.set(header, why);
    else if (slot) this.used.set(header, slot);
    return why === undefined ? slot : undefined;
  }

  private whyUnknown(header: string): string {
    return (
      this.ignored.get(header) ??
      `it matches no field; mapping_json can name one.${nearestHint(
        header,
        this.slots.map(({ name }) => name),
      )}`
    );
  }

  private candidates(header: string): Slot[] {
    const exact = this.spelt(header);
    return exact.length > 0
      ? exact
      : this.spelt(fold(header).replace(UNIT, '')).filter(({ field }) => isNumber(field));
  }

  /** A field's own name wins over a custom field's, and that over any title. */
  private spelt(header: string): Slot[] {
    const wanted = bare(header);
    const spellings: ((slot: Slot) => string[])[] = [
      ({ name }) => [name],
      ({ field }) => [field.name],
      ({ field }) => Object.values(field.title),
    ];
    const found = spellings.map((namesOf) =>
      this.slots.filter((slot) => namesOf(slot).some((name) => bare(name) === wanted)),
    );
    return wanted === '' ? [] : (found.find((slots) => slots.length > 0) ?? []);
  }
}
