import type { Line, Presentation } from '../../ports/presentation.js';

const MOST_LINES = 80;
const FEWEST_FOR_A_FIELD = 4;
/** These could move a terminal's cursor, break a line, or turn the text around. */
const DECEPTIVE = /(?![\t\n])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

export type Style = 'heading' | 'removed' | 'added' | 'warning';
/** Colours a stretch of one line. */
export type Paint = (style: Style, text: string) => string;

const escaped = (text: string): string =>
  text
    .replaceAll('\r\n', '\n')
    .replace(DECEPTIVE, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`);

const oneLine = (text: string): string => escaped(text.replace(/\s+/g, ' '));

function valueText({ now, after, diff }: Line, paint: Paint): string {
  const painted = (style: Style, text: string): string =>
    escaped(text)
      .split('\n')
      .map((part) => paint(style, part))
      .join('\n');
  // The marks are git's, so that a change shows without colour too.
  if (diff)
    return diff
      .map(({ text, mark }) =>
        mark ? painted(mark, mark === 'added' ? `{+${text}+}` : `[-${text}-]`) : escaped(text),
      )
      .join('');
  if (after === null) return escaped(now ?? '');
  if (now === null) return painted('added', after);
  const arrow = `${now}${after}`.includes('\n') ? '\n→\n' : ' → ';
  return painted('removed', now) + arrow + painted('added', after);
}

/** A value's further lines stand behind a bar, so that none can pass for another field. */
function rowsOf(line: Line, indent: string, paint: Paint): string[] {
  const label = `${indent}${oneLine(line.label)}:`;
  const rows = valueText(line, paint).split('\n');
  if (rows.length === 1) return [`${label} ${rows.join('')}`];
  return [label, ...rows.map((row) => `${indent}  │ ${row}`)];
}

/** Long fields share the room, so that none of them can push another field out of sight. */
function fitted(fields: string[][], language: Presentation['language']): string[] {
  const total = (most: number): number =>
    fields.reduce((sum, rows) => sum + Math.min(rows.length, most), 0);
  let most = MOST_LINES;
  while (most > FEWEST_FOR_A_FIELD && total(most) > MOST_LINES) most -= 1;
  return fields.flatMap((rows) => {
    if (rows.length <= most) return rows;
    // What goes comes first and what comes last, so both ends are kept.
    const half = Math.floor(most / 2);
    const more = rows.length - 2 * half;
    const gap = language === 'uk' ? `  (ще рядків: ${more})` : `  (${more} more lines)`;
    return [...rows.slice(0, half), gap, ...rows.slice(-half)];
  });
}

/** A presentation for a terminal, or for a host's dialog. */
export function presentationText(
  { language, action, subject, tenant, facts, sections, sample, warnings }: Presentation,
  paint: Paint = (_style, text) => text,
): string {
  const fields = sections.flatMap(({ title, lines }, at) => [
    // Bare titles follow each other as a list.
    ...(at === 0 || lines.length > 0 || sections[at - 1]?.lines.length ? [['']] : []),
    ...(title === null ? [] : [[paint('heading', oneLine(title))]]),
    ...lines.map((line) => rowsOf(line, title === null ? '' : '  ', paint)),
  ]);
  return [
    paint('heading', oneLine(`${action} · ${tenant}`)),
    ...[subject, ...facts, ...(sample ? [sample.text] : [])].map(oneLine),
    ...fitted(fields, language),
    ...(warnings.length > 0 ? [''] : []),
    ...warnings.map((text) => paint('warning', `! ${oneLine(text)}`)),
  ].join('\n');
}
