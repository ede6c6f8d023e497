import type { JsonObject } from '../../base/json.js';
import { titleHtml, type Block } from './blocks.js';
import { cellsOf, tableOf } from './tables.js';

const KINDS_OF_MARKUP = [
  [{ en: 'a mention', uk: 'згадку' }, /class="mention-user"/g],
  [{ en: 'a link', uk: 'посилання' }, /<a [^>]*href=/g],
  [{ en: 'a colour or style', uk: 'колір або стиль' }, /\sstyle=/g],
  [{ en: 'a picture', uk: 'зображення' }, /<img\b/g],
  [{ en: 'a paragraph break', uk: 'розрив абзацу' }, /<\/p>\s*<p\b/g],
  [
    { en: 'markup that Markdown lacks', uk: 'розмітку, якої немає в Markdown' },
    /<(?!\/|(?:p|a|b|br|code|del|em|i|img|mark|s|span|strong|sub|sup|u)\b)[a-z]/g,
  ],
] as const;

export type Phrase = Record<'en' | 'uk', string>;

export const named = (phrases: Phrase[], language: keyof Phrase): string =>
  phrases.map((phrase) => phrase[language]).join(', ');

/** The kinds of markup of which the new properties have less. */
export function lostMarkup(block: Block, properties: JsonObject): Phrase[] {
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
