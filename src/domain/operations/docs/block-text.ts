import { textAt, type JsonObject } from '../../base/json.js';
import { toLine } from '../../base/text/html-text.js';
import { clip } from '../../base/text/quote.js';
import { titleHtml, URL_PROPERTIES } from './blocks.js';
import { cellsOf, tableOf } from './tables.js';

/** All that a block says, as one line of plain text. */
export function plainTextOf(block: { type: string; properties: JsonObject }): string {
  if (block.type === 'code') return titleHtml(block).replace(/\s+/g, ' ');
  const table = tableOf(block);
  const url = textAt(block.properties, URL_PROPERTIES.get(block.type) ?? '') ?? '';
  return [...[titleHtml(block), ...(table ? cellsOf(table).flat() : [])].map(toLine), url]
    .join(' ')
    .trim();
}

/** How a block is named to a person. */
export function blockLabel(block: { type: string; properties: JsonObject }): string {
  return `${block.type} "${clip(plainTextOf(block), 50)}"`;
}
