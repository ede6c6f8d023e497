/** A row as the parser read it, and as it stands in the file, up to the first sign of its line break. */
export interface ParsedRow {
  record: string[];
  raw: string;
}

const wasQuoted = (value: string, raw: string): boolean =>
  raw.includes(`"${value.replaceAll('"', '""')}"`);

/**
 * Takes off the spaces after a value, unless they stand inside its quotes.
 * The parser's own `rtrim` would refuse a name such as `"Ромашка" ТОВ`.
 */
export function trimmedEnd(value: string, raw: string): string {
  const trimmed = value.trimEnd();
  if (trimmed === value || wasQuoted(value, raw)) return value;
  const inner = /^"(.*)"$/s.exec(trimmed)?.[1];
  return inner !== undefined && wasQuoted(inner, raw) ? inner : trimmed;
}

/** Whether a quote that was meant as a letter has made one value of several rows this wide. */
export function swallowsRows(
  { record, raw }: ParsedRow,
  delimiter: string,
  width: number,
): boolean {
  const value = record.find((one) => /[\r\n]/.test(one));
  if (value === undefined) return false;
  if (!wasQuoted(trimmedEnd(value, raw), raw)) return true;
  // A program doubles the quotes in a value, and Excel ends its rows otherwise than a cell's lines.
  if (value.includes('"') || (raw.endsWith('\r') && !value.includes('\r'))) return false;
  // In prose a space follows a comma or a semicolon.
  const widthOf = (line: string): number =>
    line.replaceAll(`${delimiter} `, '').split(delimiter).length;
  const lines = raw.split(/[\r\n]+/).filter(Boolean);
  return width > 1 && lines.length > 1 && lines.every((line) => widthOf(line) === width);
}
