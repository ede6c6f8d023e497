import { invalidArgument, SuppaError } from '../../base/errors.js';
import { fold } from '../../base/text/names.js';
import { clip, listSome, quote } from '../../base/text/quote.js';
import type { DocumentPart, DocumentText } from '../../ports/documents.js';

export type PartChoice = { pages?: string | undefined; sheet?: string | undefined };

/** Around a word that is found. */
const [LINES_AROUND, CHARS_AROUND] = [1, 400];

function pagesIn(typed: string, { unit, parts }: DocumentText): DocumentPart[] {
  const ranges = typed.split(/[,;]/).map((range) => {
    const [, from, dash, to] = /^\s*(\d+)\s*([-–]?)\s*(\d*)\s*$/.exec(range) ?? [];
    const [first, last] = [Number(from), dash ? Number(to) || parts.length : Number(from)];
    if (first >= 1 && first <= parts.length && last >= first && (dash || !to))
      return { first, last };
    throw invalidArgument(
      `pages: ${quote(range.trim())} names none of the file's ${parts.length} ${unit?.toLowerCase() ?? ''}s.`,
      'Write 3, 2-5 or 1,4-6.',
    );
  });
  return parts.filter((_part, at) =>
    ranges.some(({ first, last }) => first <= at + 1 && at < last),
  );
}

function sheetNamed(typed: string, { parts }: DocumentText): DocumentPart[] {
  const sheet = parts.find(({ name }) => fold(name) === fold(typed)) ?? parts[Number(typed) - 1];
  if (sheet) return [sheet];
  throw new SuppaError(
    'not_found',
    `The file has no sheet ${quote(typed)}.`,
    `It has: ${listSome(
      parts.map(({ name }) => name),
      30,
    )}.`,
  );
}

export function chosenParts(document: DocumentText, { pages, sheet }: PartChoice): DocumentPart[] {
  const hasPages = document.unit === 'Page' || document.unit === 'Slide';
  const misplaced =
    (pages !== undefined && !hasPages && 'pages') ||
    (sheet !== undefined && document.unit !== 'Sheet' && 'sheet');
  if (misplaced)
    throw invalidArgument(
      `${misplaced} does not apply: pages is for a PDF or slides, and sheet for a workbook.`,
      'Leave it out. find and offset work on any file.',
    );
  if (pages !== undefined) return pagesIn(pages, document);
  return sheet === undefined ? document.parts : sheetNamed(sheet, document);
}

/** The lines that hold the words, which may run over a line's end, with their neighbours and their table's first rows. */
export function passagesOf(markdown: string, words: string): string {
  const [lines, wanted, kept] = [
    markdown.split('\n').filter(Boolean),
    fold(words),
    new Set<number>(),
  ];
  const folded = lines.map((line) => fold(line.replaceAll('<br>', ' ')));
  let tableStart = 0;
  for (const [at, line] of folded.entries()) {
    if (!lines[at - 1]?.startsWith('|')) tableStart = at;
    const place = `${line} ${folded[at + 1] ?? ''}`.indexOf(wanted);
    if (place === -1 || place >= line.length) continue;
    const around = Array.from(
      { length: 2 * LINES_AROUND + 1 },
      (_line, step) => at - LINES_AROUND + step,
    );
    for (const one of line.startsWith('|')
      ? [tableStart, tableStart + 1, tableStart + 2, at]
      : around)
      kept.add(one);
  }
  const shortened = (line: string): string =>
    line.startsWith('|') || fold(line).includes(wanted) ? line : clip(line, CHARS_AROUND);
  return lines
    .flatMap((line, at) =>
      kept.has(at) ? [...(at > 0 && !kept.has(at - 1) ? ['…'] : []), shortened(line)] : [],
    )
    .join('\n');
}
