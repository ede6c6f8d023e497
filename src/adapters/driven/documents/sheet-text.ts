import { Element } from '@xmldom/xmldom';
import type { TemplateScope } from '../../../domain/ports/documents.js';
import { allNamed, attributeOf, childAt, childrenOf } from './office-file.js';

const TAG = /\{([#/]?)([^{}]*)\}/g;

export type SheetTag = { sign: string; tag: string };

export const tagsIn = (text: string): SheetTag[] =>
  [...text.matchAll(TAG)].map(([, sign = '', tag = '']) => ({ sign, tag: tag.trim() }));

export function cloneOf(element: Element): Element {
  const clone = element.cloneNode(true);
  if (clone instanceof Element) return clone;
  throw new TypeError('A copy of an element is none.');
}

function addChild(parent: Element, name: string): Element {
  const child = parent.ownerDocument?.createElementNS(
    parent.namespaceURI,
    parent.prefix ? `${parent.prefix}:${name}` : name,
  );
  if (!child) throw new TypeError('The element has no document.');
  parent.appendChild(child);
  return child;
}

export const textOf = (cell: Element): string =>
  allNamed(cell, 't')
    .map((run) => run.textContent)
    .join('');

/** Gives a cell with a placeholder its own copy of the text that it shares with others. */
export function ownText(cell: Element, shared: Element[]): void {
  const value = childAt(cell, 'v');
  const text = attributeOf(cell, 't') === 's' ? shared[Number(value?.textContent)] : undefined;
  if (!value || !text || tagsIn(textOf(text)).length === 0) return;
  cell.removeChild(value);
  cell.setAttribute('t', 'inlineStr');
  const inline = addChild(cell, 'is');
  for (const run of childrenOf(text, 't', 'r')) inline.appendChild(cloneOf(run));
}

/** XML cannot hold control characters, and Excel reads `_x000D_` as an escape. */
const asCellText = (text: string): string =>
  text.replace(/[^\P{Cc}\n\t]|\p{Cs}/gu, '').replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_');

/** In one pass, so that a value is never read as a placeholder. It takes the look of the run where its tag begins. */
function fillRuns(runs: Element[], valueOf: (tag: SheetTag) => string): void {
  const signs = runs.flatMap((run, at) =>
    (run.textContent ?? '').split('').map((sign) => ({ sign, at })),
  );
  for (const { 0: all, 1: sign = '', 2: tag = '', index } of signs
    .map((one) => one.sign)
    .join('')
    .matchAll(TAG))
    for (const [at, one] of signs.slice(index, index + all.length).entries())
      one.sign = at === 0 ? valueOf({ sign, tag: tag.trim() }) : '';
  for (const [at, run] of runs.entries()) {
    run.textContent = signs.flatMap((one) => (one.at === at ? one.sign : [])).join('');
    if (!run.namespaceURI?.includes('drawingml')) run.setAttribute('xml:space', 'preserve');
  }
}

export function fillText(holder: Element, { values }: TemplateScope): void {
  fillRuns(allNamed(holder, 't'), ({ sign, tag }) =>
    sign === '' ? asCellText(values[tag]?.text ?? '') : '',
  );
}

/** `dayZero` is the number that the cell's format shows as 1 January 1970, if it shows dates. */
export function fillCell(cell: Element, scope: TemplateScope, dayZero: number | undefined): void {
  const [text, inline] = [textOf(cell), childAt(cell, 'is')];
  if (!inline || tagsIn(text).length === 0) return;
  const [only, ...more] = tagsIn(text).filter(({ sign }) => sign === '');
  const isAlone = more.length === 0 && text.replace(TAG, '').trim() === '';
  const { number: amount, days, text: value = '' } = (only && scope.values[only.tag]) ?? {};
  const number = days !== undefined && dayZero !== undefined ? days + dayZero : amount;
  if (!isAlone || (number === undefined && value !== '')) {
    fillText(inline, scope);
    return;
  }
  // Empty text would break a formula that an empty cell does not.
  cell.removeChild(inline);
  cell.removeAttribute('t');
  if (number !== undefined) addChild(cell, 'v').textContent = String(number);
}

/** There `&` begins a code, and digits would join that of a font's size. */
export function fillMargin(margin: Element, { values }: TemplateScope): void {
  const text = (margin.textContent ?? '').replace(/(&\d+)\{/g, '$1 {');
  margin.textContent = text.replace(TAG, (_all, _sign, tag: string) =>
    asCellText(values[tag.trim()]?.text ?? '').replaceAll('&', '&&'),
  );
}
