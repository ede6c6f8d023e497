// A PDF holds only text at places, so its headings, lists and tables are worked out from those.
import { markdownTable } from '../../../domain/base/text/markdown-table.js';
import { linesOf, type Piece, type TextLine } from './pdf-lines.js';
import { continuedRows, tableLength, tableRows } from './pdf-tables.js';

/** A page's header or footer has no more. */
const MARGIN_LINES = 2;

const BULLET = /^[•●▪■◦‣\uF0A7\uF0B7\uF02D]\s*/;
const LIST_LABEL = /^([•●▪■◦‣\uF0A7\uF0B7\uF02D–—-]|\d+(\.\d+)*[.)]|\p{L}\))$/u;

/** The size of most of the text. */
function bodySize(pieces: Piece[]): number {
  const lengths = new Map<number, number>();
  for (const { size, text } of pieces)
    lengths.set(Math.round(size), (lengths.get(Math.round(size)) ?? 0) + text.length);
  return [...lengths].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}

/** A list's label stands apart from its text, and is no column. */
function withoutLabelCell(line: TextLine): TextLine {
  const [label, text, ...more] = line.cells;
  if (!label || !text || more.length > 0 || !LIST_LABEL.test(label.text.trim())) return line;
  return {
    ...line,
    cells: [{ ...text, left: label.left, text: `${label.text.trim()} ${text.text}` }],
  };
}

/** Two numbers with only a space between them would read as one. */
function lineText({ cells, size }: TextLine, body: number): string {
  const text = cells
    .map((cell, at) => {
      const before = cells[at - 1];
      if (!before) return cell.text;
      const isApart =
        cell.left - before.right > 2.5 * size ||
        /\d \d/.test(`${before.text.at(-1) ?? ''} ${cell.text.charAt(0)}`);
      return `${isApart ? ' | ' : ' '}${cell.text}`;
    })
    .join('')
    .replace(BULLET, '- ');
  const isHeading = size > 1.14 * body && text.length < 120 && /\p{L}{2}/u.test(text);
  return isHeading ? `${size > 1.5 * body ? '#' : '##'} ${text}` : text;
}

/** An article's columns look like a table whose every cell is a line of prose. */
function tableText(rows: string[][]): string {
  const columns = (rows[0] ?? []).map((_cell, at) =>
    rows.map((row) => row[at] ?? '').filter(Boolean),
  );
  const isProse = (cells: string[]): boolean =>
    cells.filter((cell) => /^\p{Ll}.{20}/u.test(cell)).length > Math.max(5, cells.length / 3);
  const main = columns.filter((cells) => cells.length > rows.length / 4);
  return main.length > 1 && main.every(isProse)
    ? columns.map((cells) => cells.join('\n')).join('\n\n')
    : markdownTable(rows);
}

/** Lays the pages out in their order, since a table may go on from one to the next. */
export class PageLayout {
  /** The lines of the table with which the last page ended, from the page where it began. */
  private open: TextLine[] | undefined;

  markdownOf(pieces: Piece[]): string {
    const [lines, body, texts] = [
      linesOf(pieces).map(withoutLabelCell),
      bodySize(pieces),
      new Array<string>(),
    ];
    let [end, earlier] = [0, this.open];
    this.open = undefined;
    for (const [at, line] of lines.entries()) {
      if (at < end) continue;
      end = at + tableLength(lines, at);
      if (end === at) {
        const isApart = line.y - (lines[at - 1]?.y ?? line.y) > 1.9 * line.size;
        texts.push(...(isApart ? [''] : []), lineText(line, body));
        continue;
      }
      const table = lines.slice(at, end);
      const continued = earlier && at <= MARGIN_LINES ? continuedRows(earlier, table) : undefined;
      texts.push('', tableText(continued ?? tableRows(table)), '');
      if (lines.length - end <= MARGIN_LINES) this.open = continued ? earlier : table;
      earlier = undefined;
    }
    return texts.join('\n').replace(/\n{3,}/g, '\n\n');
  }
}
