import type { Element } from '@xmldom/xmldom';
import { isDateFormat } from 'numfmt';
import type { Placeholder } from '../../../domain/ports/documents.js';
import { allNamed, attributeOf, childAt, childrenOf, type OfficeFile } from './office-file.js';
import { copiedFormula, rowIn, withReferences } from './sheet-references.js';
import { ownText, tagsIn, textOf, type SheetTag } from './sheet-text.js';

export const MAIN = 'xl/workbook.xml';

export type Section = { tag: string; first: number; last: number; inner: Placeholder[] };
export type Sheet = {
  name: string;
  part: string;
  root: Element;
  sections: Section[];
  placeholders: Placeholder[];
};

export const numberOf = (row: Element): number => Number(attributeOf(row, 'r'));

/** The total under a template's one row, which must grow with the rows. */
const TOTAL_OF_ONE =
  /(?<=\b(?:SUM|AVERAGE|COUNTA?|MIN|MAX)\(|SUBTOTAL\(\d+,)(\$?[A-Z]{1,3}\$?\d+)(?=\))/g;

/** Excel stores a formula that was filled down only once. */
function spellOutFormulas(root: Element): void {
  const firsts = new Map<string | undefined, { formula: string; at: string }>();
  for (const cell of allNamed(root, 'c')) {
    const [formula, at = ''] = [childAt(cell, 'f'), attributeOf(cell, 'r')];
    if (!formula) continue;
    formula.textContent = (formula.textContent ?? '').replace(TOTAL_OF_ONE, '$1:$1');
    // The result that is stored is the template's.
    for (const value of childrenOf(cell, 'v')) cell.removeChild(value);
    cell.removeAttribute('t');
    if (attributeOf(formula, 't') !== 'shared') continue;
    const first = firsts.get(attributeOf(formula, 'si')) ?? {
      formula: formula.textContent,
      at,
    };
    firsts.set(attributeOf(formula, 'si'), first);
    formula.textContent = copiedFormula(first.formula, first.at, at);
    for (const name of ['t', 'si', 'ref']) formula.removeAttribute(name);
  }
}

function readSheet(name: string, part: string, root: Element): Sheet {
  const [sections, placeholders] = [new Array<Section>(), new Array<Placeholder>()];
  let open: Section | undefined;
  for (const row of allNamed(root, 'row')) {
    const [tags, at] = [
      childrenOf(row, 'c').flatMap((cell) => tagsIn(textOf(cell))),
      numberOf(row),
    ];
    for (const { tag } of tags.filter(({ sign }) => sign === '#')) {
      if (open) throw new Error(`{#${tag}} in row ${at} of ${name} is inside another section`);
      sections.push((open = { tag, first: at, last: at, inner: [] }));
      placeholders.push({ tag, inner: open.inner, needsList: true });
    }
    (open?.inner ?? placeholders).push(
      ...tags.filter(({ sign }) => sign === '').map(({ tag }) => ({ tag })),
    );
    for (const { tag } of tags.filter(({ sign }) => sign === '/')) {
      if (!open || ![open.tag, ''].includes(tag))
        throw new Error(`{/${tag}} in row ${at} of ${name} closes nothing`);
      [open.last, open] = [at, undefined];
    }
  }
  if (open) throw new Error(`{#${open.tag}} in row ${open.first} of ${name} is never closed`);
  return { name, part, root, sections, placeholders };
}

/** A formula outside repeated rows that names one of their cells would take the first row for all. */
function assertFormulasFit({ name, root, sections }: Sheet): void {
  const sectionAt = (cell: string): Section | undefined =>
    sections.find(({ first, last }) => first <= rowIn(cell) && rowIn(cell) <= last);
  for (const cell of allNamed(root, 'c')) {
    const [formula, at = ''] = [childAt(cell, 'f')?.textContent ?? '', attributeOf(cell, 'r')];
    if (/"[^"]*\{[^"]+\}[^"]*"/.test(formula))
      throw new Error(
        `the formula in ${at} of ${name} has a placeholder, which needs a cell of its own`,
      );
    withReferences(formula, (end, _isLast, sheet = name, isAlone) => {
      if (isAlone && sheet === name && sectionAt(end) && !sectionAt(at))
        throw new Error(
          `the formula in ${at} of ${name} names the repeated cell ${end}: write SUM(${end})`,
        );
      return end;
    });
  }
}

/** The placeholders in a sheet's text boxes. */
function tagsBeside(file: OfficeFile, { name, part }: Sheet): SheetTag[] {
  return file.related(part).flatMap(({ type, part: other }) => {
    const root = ['drawing', 'table'].includes(type) ? file.xml(other) : undefined;
    if (
      allNamed(root, 'tableColumn').some(
        (column) => tagsIn(attributeOf(column, 'name') ?? '').length > 0,
      )
    )
      throw new Error(`a placeholder cannot stand in the header of a table in ${name}`);
    return allNamed(root, 'p').flatMap((paragraph) => tagsIn(textOf(paragraph)));
  });
}

export function sheetsOf(file: OfficeFile): Sheet[] {
  const [related, shared] = [
    file.related(MAIN),
    childrenOf(file.xml('xl/sharedStrings.xml'), 'si'),
  ];
  return allNamed(file.xml(MAIN), 'sheet').flatMap((sheet) => {
    const { part = '' } = related.find(({ id }) => id === attributeOf(sheet, 'id')) ?? {};
    const root = file.xml(part);
    if (!root) return [];
    for (const cell of allNamed(root, 'c')) ownText(cell, shared);
    spellOutFormulas(root);
    const read = readSheet(attributeOf(sheet, 'name') ?? '', part, root);
    assertFormulasFit(read);
    const margins = childrenOf(childAt(root, 'headerFooter')).flatMap((margin) =>
      tagsIn(margin.textContent ?? ''),
    );
    for (const { sign, tag } of [...margins, ...tagsBeside(file, read)]) {
      if (sign !== '') throw new Error(`{${sign}${tag}} of ${read.name} stands outside the cells`);
      read.placeholders.push({ tag });
    }
    return read;
  });
}

/** By each style's number: what a cell of that style shows as 1 January 1970, if it shows dates. */
export function dayZeros(file: OfficeFile): (number | undefined)[] {
  const styles = file.xml('xl/styles.xml');
  const zero = /^(1|true)$/.test(
    attributeOf(childAt(file.xml(MAIN), 'workbookPr'), 'date1904') ?? '',
  )
    ? 24_107
    : 25_569;
  return childrenOf(childAt(styles, 'cellXfs')).map((style) => {
    const id = attributeOf(style, 'numFmtId');
    const code = attributeOf(
      allNamed(styles, 'numFmt').find((one) => attributeOf(one, 'numFmtId') === id),
      'formatCode',
    );
    return (code === undefined ? Number(id) >= 14 && Number(id) <= 22 : isDateFormat(code))
      ? zero
      : undefined;
  });
}
