// The template library fills workbooks only in its paid edition.
import { XMLSerializer, type Element } from '@xmldom/xmldom';
import { strToU8, zipSync } from 'fflate';
import type { TemplateScope } from '../../../domain/ports/documents.js';
import { allNamed, attributeOf, childAt, childrenOf, type OfficeFile } from './office-file.js';
import {
  movedEnd,
  movedRow,
  rowIn,
  withReferences,
  type Copy,
  type Repeat,
} from './sheet-references.js';
import { cloneOf, fillCell, fillMargin, fillText } from './sheet-text.js';
import { dayZeros, MAIN, numberOf, sheetsOf, type Section, type Sheet } from './template-sheets.js';
import type { Template } from './template.js';

/** So that the same values give the same bytes. */
const SAVED_AT = new Date(2000, 0, 1);
const NO_ROW: TemplateScope = { values: {}, sections: {} };

type Repeats = Map<string, (Repeat & { scopes: TemplateScope[] })[]>;

/** One filled workbook. What lies below repeated rows moves down, and whatever refers to it follows. */
class Workbook {
  private readonly changed: Record<string, Element | undefined> = {};
  private readonly repeats: Repeats;

  constructor(
    private readonly file: OfficeFile,
    private readonly sheets: Sheet[],
    private readonly dayZeros: (number | undefined)[],
    private readonly scope: TemplateScope,
  ) {
    const repeatOf = (section: Section): Repeat & { scopes: TemplateScope[] } => {
      // With no rows one stays, empty, so that a sum over them still has a range.
      const scopes = scope.sections[section.tag]?.length ? scope.sections[section.tag] : undefined;
      return { ...section, times: scopes?.length ?? 1, scopes: scopes ?? [NO_ROW] };
    };
    this.repeats = new Map(sheets.map(({ name, sections }) => [name, sections.map(repeatOf)]));
  }

  bytes(): Uint8Array {
    for (const sheet of this.sheets) this.fillSheet(sheet);
    const workbook = this.edit(MAIN);
    for (const name of allNamed(workbook, 'definedName'))
      name.textContent = this.moved(name.textContent, '');
    for (const settings of allNamed(workbook, 'calcPr'))
      settings.setAttribute('fullCalcOnLoad', '1');
    // The order of calculation names cells that have moved, and Excel makes it anew.
    for (const entry of ['[Content_Types].xml', 'xl/_rels/workbook.xml.rels'].flatMap((part) =>
      childrenOf(this.edit(part)),
    ))
      if (/calcChain/.test(attributeOf(entry, 'PartName') ?? attributeOf(entry, 'Target') ?? ''))
        entry.parentNode?.removeChild(entry);
    const parts = Object.entries(this.file.parts).filter(
      ([part]) => part !== 'xl/calcChain.xml' && !part.endsWith('/'),
    );
    const contentOf = (root: Element): Uint8Array =>
      strToU8(
        `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n${new XMLSerializer().serializeToString(root)}`,
      );
    return zipSync(
      Object.fromEntries(
        parts.map(([part, bytes]) => [
          part,
          this.changed[part] ? contentOf(this.changed[part]) : bytes,
        ]),
      ),
      { mtime: SAVED_AT },
    );
  }

  private edit(part: string): Element | undefined {
    return (this.changed[part] ??= this.file.xml(part));
  }

  private moved(formula: string | null | undefined, own: string, within?: Copy): string {
    return withReferences(formula ?? '', (end, isLast, sheet = own) =>
      movedEnd(end, this.repeats.get(sheet) ?? [], isLast, within),
    );
  }

  /** A copy of the element for each time that its row is shown, in order. */
  private copiesOf(
    elements: Element[],
    sheet: string,
    rowOf: (element: Element) => number,
    fill: (copy: Element, scope: TemplateScope, within?: Copy) => void,
  ): void {
    const parent = elements[0]?.parentNode;
    const copies = elements.flatMap((element) => {
      const repeat = this.repeats
        .get(sheet)
        ?.find(({ first, last }) => first <= rowOf(element) && rowOf(element) <= last);
      parent?.removeChild(element);
      return (repeat?.scopes ?? [this.scope]).map((scope, number) => {
        const copy = cloneOf(element);
        fill(copy, scope, repeat && { repeat, number });
        return copy;
      });
    });
    for (const copy of copies.sort((a, b) => rowOf(a) - rowOf(b))) parent?.appendChild(copy);
  }

  private fillSheet({ name, part, root: original }: Sheet): void {
    const [root, repeats = []] = [(this.changed[part] = cloneOf(original)), this.repeats.get(name)];
    const move = (element: Element, attribute: string, within?: Copy): void => {
      if (element.hasAttribute(attribute))
        element.setAttribute(attribute, this.moved(element.getAttribute(attribute), name, within));
    };
    for (const other of childrenOf(root).filter(
      ({ localName }) => !['sheetData', 'mergeCells'].includes(localName ?? ''),
    ))
      for (const element of [other, ...allNamed(other, '*')]) {
        move(element, 'ref');
        // A rule for one repeated row holds for all its copies.
        if (element.hasAttribute('sqref'))
          element.setAttribute(
            'sqref',
            this.moved(
              element.getAttribute('sqref')?.replace(/(?<=^| )\w+(?= |$)/g, '$&:$&'),
              name,
            ),
          );
        if (/^formula\d?$/.test(element.localName ?? ''))
          element.textContent = this.moved(element.textContent, name);
        if (other.localName === 'rowBreaks' && element !== other)
          element.setAttribute(
            'id',
            String(movedRow(Number(element.getAttribute('id')), repeats, true)),
          );
      }
    this.copiesOf(allNamed(root, 'row'), name, numberOf, (row, scope, within) => {
      row.setAttribute('r', String(movedRow(numberOf(row), repeats, false, within)));
      for (const cell of childrenOf(row, 'c')) {
        move(cell, 'r', within);
        fillCell(cell, scope, this.dayZeros[Number(attributeOf(cell, 's') ?? 0)]);
        for (const formula of childrenOf(cell, 'f')) {
          formula.textContent = this.moved(formula.textContent, name, within);
          move(formula, 'ref', within);
        }
      }
    });
    this.copiesOf(
      allNamed(root, 'mergeCell'),
      name,
      (merge) => rowIn(attributeOf(merge, 'ref') ?? ''),
      (merge, _scope, within) => move(merge, 'ref', within),
    );
    childAt(root, 'mergeCells')?.removeAttribute('count');
    for (const margin of childrenOf(childAt(root, 'headerFooter'))) fillMargin(margin, this.scope);
    for (const { type, part: other } of this.file.related(part)) {
      const related = ['drawing', 'table'].includes(type) ? this.edit(other) : undefined;
      for (const element of type === 'table' && related
        ? [related, ...allNamed(related, 'autoFilter')]
        : [])
        move(element, 'ref');
      for (const paragraph of allNamed(related, 'p')) fillText(paragraph, this.scope);
      for (const row of allNamed(related, 'row'))
        row.textContent = String(movedRow(Number(row.textContent) + 1, repeats) - 1);
    }
  }
}

export function xlsxTemplate(file: OfficeFile): Template {
  const [sheets, zeros] = [sheetsOf(file), dayZeros(file)];
  return {
    placeholders: sheets.flatMap(({ placeholders }) => placeholders),
    fill: (scope) => new Workbook(file, sheets, zeros, scope).bytes(),
  };
}
