import type { Element } from '@xmldom/xmldom';
import { allNamed, attributeOf, childAt, childrenOf } from './office-file.js';

export const valueOf = (parent: Element | undefined, ...path: string[]): string | undefined =>
  attributeOf(childAt(parent, ...path), 'val');

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

function roman(number: number): string {
  const [sign, value] = ROMAN.find(([, one]) => one <= number && number < 4000) ?? [];
  return value === undefined ? '' : `${sign}${roman(number - value)}`;
}

const letter = (alphabet: string, number: number): string =>
  alphabet
    .charAt((number - 1) % alphabet.length)
    .repeat(Math.min(9, Math.ceil(number / alphabet.length)));

function spelt(number: number, format = 'decimal'): string {
  if (number < 1) return String(number);
  const cased = (text: string): string => (/upper/i.test(format) ? text.toUpperCase() : text);
  if (format.endsWith('Roman')) return cased(roman(number));
  if (format.endsWith('Letter')) return cased(letter('abcdefghijklmnopqrstuvwxyz', number));
  if (format.startsWith('russian')) return cased(letter('абвгдежзиклмнопрстуфхцчшщыэюя', number));
  return format === 'none' ? '' : String(number).padStart(format === 'decimalZero' ? 2 : 1, '0');
}

/** Word stores no clause's number, and works each out from the paragraphs before it. */
export class Numbering {
  private readonly counts = new Map<Element | undefined, (number | undefined)[]>();
  private readonly begun = new Set<string>();
  private readonly lists: Map<string | undefined, Element>;
  private readonly patterns: Map<string | undefined, Element>;

  constructor(root: Element | undefined) {
    const byId = (name: string): Map<string | undefined, Element> =>
      new Map(childrenOf(root, name).map((one) => [attributeOf(one, `${name}Id`), one]));
    [this.lists, this.patterns] = [byId('num'), byId('abstractNum')];
  }

  /** The label of a list's next paragraph at a level: `2.1.`, or a dash for a bullet. */
  next(listId: string, depth: number): string | undefined {
    const list = this.lists.get(listId);
    const pattern = this.patternOf(list);
    const at = (elements: Element[], level: number): Element | undefined =>
      elements.find((one) => attributeOf(one, 'ilvl') === String(level));
    const levelAt = (level: number): Element | undefined =>
      at([...allNamed(list, 'lvl'), ...childrenOf(pattern, 'lvl')], level);
    const startOf = (level: number): number => Number(valueOf(levelAt(level), 'start') ?? 0);
    if (!levelAt(depth)) return undefined;

    const counts = this.counts.get(pattern) ?? [];
    const restart = this.begun.has(`${listId} ${depth}`)
      ? undefined
      : valueOf(at(childrenOf(list, 'lvlOverride'), depth), 'startOverride');
    const own = restart === undefined ? (counts[depth] ?? startOf(depth) - 1) + 1 : Number(restart);
    const now = [
      ...Array.from({ length: depth }, (_count, level) => counts[level] ?? startOf(level)),
      own,
    ];
    this.begun.add(`${listId} ${depth}`);
    this.counts.set(pattern, now);

    if (valueOf(levelAt(depth), 'numFmt') === 'bullet') return '-';
    const isDecimal = childAt(levelAt(depth), 'isLgl') !== undefined;
    return (valueOf(levelAt(depth), 'lvlText') ?? '').replace(
      /%([1-9])/g,
      (_all, place: string) => {
        const level = Number(place) - 1;
        return spelt(
          now[level] ?? startOf(level),
          isDecimal ? undefined : valueOf(levelAt(level), 'numFmt'),
        );
      },
    );
  }

  private patternOf(list: Element | undefined): Element | undefined {
    const own = this.patterns.get(valueOf(list, 'abstractNumId'));
    const style = valueOf(own, 'numStyleLink');
    return style === undefined
      ? own
      : [...this.patterns.values()].find((one) => valueOf(one, 'styleLink') === style);
  }
}
