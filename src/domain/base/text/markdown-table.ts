const cellOf = (text = ''): string =>
  text
    .trim()
    .replace(/\|/g, '\\|')
    .replace(/\s*[\r\n]\s*/g, '<br>');

/** The first row is the header. Cells are not padded, since an agent pays for every space. */
export function markdownTable(rows: (string | undefined)[][]): string {
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const lineOf = (row: (string | undefined)[]): string =>
    `| ${Array.from({ length: width }, (_cell, at) => cellOf(row[at])).join(' | ')} |`;
  const [header = '', ...body] = rows.map(lineOf);
  return width === 0 ? '' : [header, `|${' - |'.repeat(width)}`, ...body].join('\n');
}
