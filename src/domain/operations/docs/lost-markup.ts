import type { JsonObject } from '../../base/json.js';
import { titleHtml, type Block } from './blocks.js';
import { cellsOf, tableOf } from './tables.js';

const KINDS_OF_MARKUP = [
  ['a mention', /class="mention-user"/g],
  ['a link', /<a [^>]*href=/g],
  ['a colour or style', /\sstyle=/g],
  ['a picture', /<img\b/g],
  ['a paragraph break', /<\/p>\s*<p\b/g],
  [
    'markup that Markdown lacks',
    /<(?!\/|(?:p|a|b|br|code|del|em|i|img|mark|s|span|strong|sub|sup|u)\b)[a-z]/g,
  ],
] as const;

/** The kinds of markup of which the new properties have less. */
export function lostMarkup(block: Block, properties: JsonObject): string[] {
  const htmlOf = (holder: { properties: JsonObject }): string => {
    const table = tableOf(holder);
    return table ? cellsOf(table).join() : titleHtml(holder);
  };
  if (block.type === 'code') return [];
  const [before, after] = [htmlOf(block), htmlOf({ properties })];
  const count = (html: string, pattern: RegExp): number => html.match(pattern)?.length ?? 0;
  return KINDS_OF_MARKUP.filter(
    ([, pattern]) => count(after, pattern) < count(before, pattern),
  ).map(([kind]) => kind);
}
