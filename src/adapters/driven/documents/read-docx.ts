// Our own reader, since the libraries drop headers and the numbers of a contract's clauses.
import type { Element } from '@xmldom/xmldom';
import { markdownTable } from '../../../domain/base/text/markdown-table.js';
import type { DocumentText } from '../../../domain/ports/documents.js';
import { hex } from 'dingbat-to-unicode';
import { Numbering, valueOf } from './docx-numbering.js';
import { allNamed, attributeOf, childAt, childrenOf, type OfficeFile } from './office-file.js';

const MAIN = 'word/document.xml';
const MOST_COLUMNS = 64;
/** Settings, deleted text, and the second form of a drawing. */
const UNREAD = ['pPr', 'rPr', 'tcPr', 'sdtPr', 'del', 'moveFrom', 'Fallback', 'instrText'];
const SIGNS = new Map([
  ['tab', ' '],
  ['br', '\n'],
  ['cr', '\n'],
  ['noBreakHyphen', '-'],
]);

const isOn = (flag: Element | undefined): boolean =>
  flag !== undefined && !['0', 'false'].includes(attributeOf(flag, 'val') ?? '');

/** Word may wrap rows and cells in content controls. */
const unwrapped = (parent: Element | undefined, name: string): Element[] =>
  childrenOf(parent).flatMap((child) =>
    child.localName === name ? child : unwrapped(childAt(child, 'sdtContent'), name),
  );

/** Plain, a struck price would run into the new one, and raised digits into their number. */
function withLook(look: Element | undefined, text: string): string {
  if (text.trim() === '' || text.startsWith('[^')) return text;
  if (childrenOf(look, 'strike', 'dstrike').some(isOn)) return `~~${text}~~`;
  const tag = { superscript: 'sup', subscript: 'sub' }[valueOf(look, 'vertAlign') ?? ''];
  return tag === undefined ? text : `<${tag}>${text}</${tag}>`;
}

class WordReader {
  private readonly styles: Map<string | undefined, Element>;
  private readonly numbering: Numbering;

  constructor(file: OfficeFile) {
    this.styles = new Map(
      childrenOf(file.xml('word/styles.xml'), 'style').map((style) => [
        attributeOf(style, 'styleId'),
        style,
      ]),
    );
    this.numbering = new Numbering(file.xml('word/numbering.xml'));
  }

  blocks(parent: Element | undefined, isInCell = false): string[] {
    return childrenOf(parent)
      .flatMap((element) => {
        if (element.localName === 'p') return this.paragraph(element, isInCell);
        if (element.localName === 'tbl') return this.table(element, isInCell);
        return UNREAD.includes(element.localName ?? '') ? [] : this.blocks(element, isInCell);
      })
      .filter((text) => text.trim() !== '');
  }

  private inline(element: Element): string {
    const name = element.localName ?? '';
    if (UNREAD.includes(name) || (name === 'r' && isOn(childAt(element, 'rPr', 'vanish'))))
      return '';
    if (name === 't') return element.textContent ?? '';
    if (name === 'pic') return '[picture]';
    if (name === 'sym')
      return (
        hex(
          attributeOf(element, 'font') ?? '',
          (attributeOf(element, 'char') ?? '').replace(/^F0/i, ''),
        )?.string ?? '[symbol]'
      );
    if (name === 'num' || name === 'sup')
      return name === 'num' ? `(${this.within(element)})/` : `^(${this.within(element)})`;
    if (name === 'r') return withLook(childAt(element, 'rPr'), this.within(element));
    if (name === 'txbxContent') return `\n${this.blocks(element).join('\n')}\n`;
    if (/^(footnote|endnote|comment)Reference$/.test(name))
      return `[^${name.charAt(0)}${attributeOf(element, 'id') ?? ''}]`;
    return SIGNS.get(name) ?? this.within(element);
  }

  private within(element: Element): string {
    return childrenOf(element)
      .map((child) => this.inline(child))
      .join('');
  }

  /** The paragraph itself, then its style, then what that is based on. */
  private settingsOf(paragraph: Element): Element[] {
    const chain = [paragraph];
    let style = this.styles.get(valueOf(paragraph, 'pPr', 'pStyle'));
    for (; style && !chain.includes(style); style = this.styles.get(valueOf(style, 'basedOn')))
      chain.push(style);
    return chain;
  }

  private paragraph(paragraph: Element, isInCell: boolean): string {
    const chain = this.settingsOf(paragraph);
    const setting = (...path: string[]): string | undefined =>
      chain.flatMap((one) => valueOf(one, ...path) ?? [])[0];
    const [text, list] = [this.inline(paragraph).trim(), setting('pPr', 'numPr', 'numId')];
    if (childAt(paragraph, 'pPr', 'rPr', 'del') && text === '') return '';
    const depth = Math.min(8, Math.abs(Number(setting('pPr', 'numPr', 'ilvl')) || 0));
    const label = list === undefined ? undefined : this.numbering.next(list, depth);
    const labelled = label && (text || label !== '-') ? `${label} ${text}` : text;
    const named = /^(?:heading (\d)|title)$/i.exec(setting('name') ?? '');
    const level = named ? Number(named[1] ?? 1) : Number(setting('pPr', 'outlineLvl') ?? 9) + 1;
    if (isInCell || text === '') return labelled;
    return level <= 6
      ? `${'#'.repeat(Math.max(1, level))} ${labelled.replaceAll('\n', ' ')}`
      : `${label === '-' ? '  '.repeat(depth) : ''}${labelled}`;
  }

  private table(table: Element, isInCell: boolean): string {
    const blanks = (count = '0'): string[] =>
      Array.from({ length: Math.min(MOST_COLUMNS, Number(count)) }, () => '');
    const rows = unwrapped(table, 'tr')
      .filter((row) => !childAt(row, 'trPr', 'del'))
      .map((row) => [
        ...blanks(valueOf(row, 'trPr', 'gridBefore')),
        ...unwrapped(row, 'tc').flatMap((cell) => [
          this.blocks(cell, true).join('\n'),
          ...blanks(valueOf(cell, 'tcPr', 'gridSpan')).slice(1),
        ]),
      ]);
    return isInCell ? rows.map((row) => row.join('; ')).join('\n') : markdownTable(rows);
  }
}

export function readDocx(file: OfficeFile): DocumentText {
  const [reader, related] = [new WordReader(file), file.related(MAIN)];
  const partsOf = (type: string): (Element | undefined)[] =>
    related.filter((one) => one.type === type).map(({ part }) => file.xml(part));
  const margins = (type: string): string[] =>
    [...new Set(partsOf(type).map((part) => reader.blocks(part).join('\n\n')))]
      .filter(Boolean)
      .map((text) => `[Page ${type}]\n${text}`);
  const notes = (name: string): string[] =>
    partsOf(`${name}s`)
      .flatMap((part) => allNamed(part, name))
      .flatMap((note) => {
        const text = reader.blocks(note).join(' ');
        return text ? `[^${name.charAt(0)}${attributeOf(note, 'id') ?? ''}]: ${text}` : [];
      });
  const body = reader.blocks(childAt(file.xml(MAIN), 'body'));
  const markdown = [
    ...body,
    ...notes('footnote'),
    ...notes('endnote'),
    ...notes('comment'),
    ...margins('header'),
    ...margins('footer'),
  ].join('\n\n');
  return { unit: undefined, parts: [{ name: '', markdown }] };
}
