import { invalidArgument, SuppaError } from '../../base/errors.js';
import { entriesOf, type JsonObject } from '../../base/json.js';
import { columnLetters } from '../../base/text/column-letters.js';
import { fold } from '../../base/text/names.js';
import { nearestHint } from '../../base/text/nearest.js';
import { quote } from '../../base/text/quote.js';
import { whyNotImported } from '../../core/read/entity-slots.js';
import type { Slot } from '../../core/read/slots.js';
import { textsOf } from '../../core/read/titles.js';
import { isEnum, isNumber, isToMany, targetOf } from '../../platform/field-kinds.js';

/** Each Latin letter with the Cyrillic one that looks like it, small or capital. Banks mix them. */
const LOOK_ALIKES = 'aаbвcсeеhнiіkкmмoоpрtтxхyу';

/** A header without the differences that people do not mean. */
const bare = (name: string): string =>
  fold(name)
    .replace(/[\s_*:\-\u200B\uFEFF]/g, '')
    .replace(/[abcehikmoptxy]/g, (letter) => LOOK_ALIKES.charAt(LOOK_ALIKES.indexOf(letter) + 1));

/** `Сума, грн` or `Weight (kg)`. A scale such as `тис. грн` is no unit: it changes the number. */
const UNIT =
  /(?:,? ?[([]|, ?| )(?:грн|uah|usd|eur|[₴$€£%]|шт|од|кг|т|л|м|км|год|pcs|kg|km)\.?[)\]]?$/;

export const isUnit = (text: string): boolean => ` ${fold(text)}`.replace(UNIT, '') === '';

/** `category.code`: a relation, and the field of its record that the column holds. */
const PATH = /^(.+)\.([A-Za-z_]\w*)$/;

/** A field's own name wins over a custom field's, and that over any title. */
function bySpelling(slots: Slot[]): Map<string, Slot[]> {
  const namings: ((slot: Slot) => string[])[] = [
    ({ field }) => Object.values(field.title),
    ({ field }) => [field.name],
    ({ name }) => [name],
  ];
  const indexes = namings.map((namesOf) => {
    const index = new Map<string, Slot[]>();
    for (const slot of slots)
      for (const name of new Set(namesOf(slot).map(bare)))
        index.set(name, [...(index.get(name) ?? []), slot]);
    return [...index];
  });
  return new Map(indexes.flat().filter(([name]) => name !== ''));
}

/** Tells which field each header means, and keeps the headers that mean none. */
export class Columns {
  /** By header, the reason. */
  readonly ignored = new Map<string, string>();
  readonly used = new Map<string, Slot>();
  /** The columns that say when a row's record was last changed. */
  readonly stamps = new Map<string, Slot>();
  /** Asked for each cell of a relation. */
  private readonly inners = new Map<string, string | undefined>();
  private readonly bySpelling: Map<string, Slot[]>;
  private readonly mapping = new Map<
    string,
    { header: string; slot: Slot | null; name: string; isDebit: boolean }
  >();

  constructor(
    readonly entity: string,
    private readonly slots: Slot[],
    mapping: JsonObject,
  ) {
    this.bySpelling = bySpelling(slots);
    for (const [header, target] of entriesOf(mapping)) {
      const isSkipped = target === null || target === '' || target === false;
      const [typed = ''] = textsOf(target);
      const [name, isDebit] = [typed.replace(/^-/, ''), typed.startsWith('-')];
      const slot = isSkipped ? null : this.named(name, 'mapping_json');
      if (isDebit && slot && !isNumber(slot.field))
        throw invalidArgument(
          `mapping_json: ${slot.name} is no number, so it takes no minus.`,
          'Leave the minus out.',
        );
      this.mapping.set(bare(header), { header, slot, name, isDebit });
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

  /** The headers, with a letter in place of each whose column `mapping_json` names by its letter. */
  withLetters(headers: string[]): string[] {
    return headers.map((header, at) => {
      const letter = this.letterAt(at);
      const isTaken = headers.some((one) => bare(one) === bare(letter));
      return this.isMapped(letter) && !isTaken ? letter : header;
    });
  }

  /** As `mapping_json` spells it. */
  letterAt(at: number): string {
    return this.isMapped(columnLetters(at)) ? columnLetters(at) : `column ${columnLetters(at)}`;
  }

  /** Whether the column holds what goes out, and so counts against its field. */
  isDebit(header: string): boolean {
    return this.mapping.size > 0 && this.mapping.get(bare(header))?.isDebit === true;
  }

  isMapped(header: string): boolean {
    return this.mapping.has(bare(header));
  }

  /** The fields that an import may fill, and that none of these headers does. */
  unfilled(headers: string[]): Slot[] {
    const filled = headers.map((header) => this.slotOf(header));
    return this.slots.filter((slot) => !filled.includes(slot) && !whyNotImported(slot));
  }

  meansOnly(header: string, slot: Slot | undefined): boolean {
    const [first, ...others] = this.candidates(header);
    return first === slot && others.length === 0;
  }

  isKnown(header: string): boolean {
    return this.mapping.has(bare(header)) || this.candidates(header).length > 0;
  }

  slotOf(header: string): Slot | undefined {
    const mapped = this.mapping.get(bare(header));
    return mapped ? (mapped.slot ?? undefined) : this.candidates(header)[0];
  }

  /** The field of the related record that a column holds, as `code` is for `category.code`. */
  innerField(header: string): string | undefined {
    if (!this.inners.has(header))
      this.inners.set(header, this.pathIn(this.mapping.get(bare(header))?.name ?? header)?.inner);
    return this.inners.get(header);
  }

  /** Whether a total may add this column up. Digits in a code or an id are no amount. */
  mayBeSummed(header: string): boolean {
    const slot = this.slotOf(header);
    return !slot || (isNumber(slot.field) && slot.name !== 'id');
  }

  /** The field under each header, or nothing where the column is left out. */
  match(headers: string[], keys: Slot[]): (Slot | undefined)[] {
    const slots = headers.map((header) => {
      const better = this.betterColumn(header, headers);
      if (better === undefined) return this.slotFor(header, keys);
      this.ignored.set(header, `the column ${quote(better)} names its record`);
      return undefined;
    });
    // Jira writes a list as one column for each item, and a bank an amount as debit and credit.
    const added = slots.map((slot, at) => (this.isDebit(headers[at] ?? '') ? undefined : slot));
    const second = added.findIndex(
      (slot, at) => slot && !isToMany(slot.field) && added.indexOf(slot) < at,
    );
    if (second === -1) return slots;
    throw invalidArgument(
      `The columns ${quote(headers[slots.indexOf(slots[second])])} and ${quote(headers[second])} both mean ${slots[second]?.name ?? ''}.`,
      `Leave one out with mapping_json, as in {"${columnLetters(second)}": null}, or rename it.`,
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

  /** Of several columns about one relation, its own names the record, and `category.id` does so last. */
  private betterColumn(header: string, headers: string[]): string | undefined {
    const rank = (one: string): number => {
      const inner = this.innerField(one);
      return inner === undefined ? 0 : inner === 'id' ? 2 : 1;
    };
    const slot = rank(header) > 0 && this.slotOf(header);
    if (!slot) return undefined;
    const others = headers.filter((other) => other !== header && this.slotOf(other) === slot);
    const isLeftOut = whyNotImported(slot) !== undefined;
    return isLeftOut ? undefined : others.find((other) => rank(other) < rank(header));
  }

  private pathIn(header: string): { slots: Slot[]; inner: string } | undefined {
    const [, outer, inner] = PATH.exec(header.trim()) ?? [];
    if (outer === undefined || inner === undefined || this.spelt(header).length > 0)
      return undefined;
    const slots = this.spelt(outer).filter(({ field }) =>
      isEnum(field) ? ['value', 'title'].includes(inner) : targetOf(field) !== undefined,
    );
    return slots.length > 0 ? { slots, inner } : undefined;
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
    if (slot?.name === 'updatedAt') this.stamps.set(header, slot);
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
    const exact = this.pathIn(header)?.slots ?? this.spelt(header);
    return exact.length > 0
      ? exact
      : this.spelt(fold(header).replace(UNIT, '')).filter(({ field }) => isNumber(field));
  }

  private spelt(header: string): Slot[] {
    return this.bySpelling.get(bare(header)) ?? [];
  }
}
