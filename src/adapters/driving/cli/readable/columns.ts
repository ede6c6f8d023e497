import { cut, spaces, styled, widthOf, wrapped, type Screen, type Style } from './screen.js';

export interface Cell {
  text: string;
  style?: Style | undefined;
}

export interface Column {
  name: string;
  cells: Cell[];
  /** A title gets its room first. A number, and a `whole` such as a time or a link, is never cut. */
  kind: 'title' | 'text' | 'number' | 'whole';
}

const GAP = 2;
/** Enough of a name to know it by. */
const NARROWEST = 12;
/** Wrapped text needs more, or it runs down the screen a word at a time. */
const NARROWEST_WRAPPED = 20;
const TITLE_SHARE = 0.45;

type Sized = Column & { size: number; natural: number };

function atLeast(column: Column, width: number, wraps: boolean): Sized {
  const natural = column.cells.reduce(
    (most, { text }) => Math.max(most, widthOf(text)),
    widthOf(column.name),
  );
  const least = {
    title: Math.max(NARROWEST, Math.floor(width * TITLE_SHARE)),
    text: wraps ? NARROWEST_WRAPPED : NARROWEST,
    number: natural,
    whole: natural,
  }[column.kind];
  return { ...column, natural, size: Math.min(natural, least, width) };
}

/** The columns that fit, each as wide as it can be. The title is served first, then the leftmost. */
function fit(columns: Column[], width: number, wraps: boolean): Sized[] {
  const sized = columns.map((column) => atLeast(column, width, wraps));
  if (width === Infinity) return sized.map((column) => ({ ...column, size: column.natural }));
  const titles = sized.filter(({ kind }) => kind === 'title');
  const kept = new Set<Sized>();
  let room = width + GAP;
  for (const column of new Set([...titles, ...sized])) {
    if (column.size + GAP > room) break;
    kept.add(column);
    room -= column.size + GAP;
  }
  for (; room > 0; room -= 1) {
    const short = [...kept].filter(({ size, natural }) => size < natural);
    const next =
      short.find(({ kind, size }) => kind === 'title' && size < width * TITLE_SHARE * 1.5) ??
      short.sort((a, b) => a.size - b.size)[0];
    if (!next) break;
    next.size += 1;
  }
  return sized.filter((column) => kept.has(column));
}

function rowLines(cells: Cell[], columns: Sized[], wraps: boolean, screen: Screen): string[] {
  const parts = columns.map(({ size }, at) => {
    const text = cells[at]?.text ?? '';
    return wraps ? wrapped(text, size) : [cut(text, size)];
  });
  const height = Math.max(...parts.map(({ length }) => length));
  return Array.from({ length: height }, (_line, line) =>
    columns
      .map(({ size, kind }, at) => {
        const text = parts[at]?.[line] ?? '';
        const [shown, padding] = [
          styled(text, cells[at]?.style, screen),
          spaces(size - widthOf(text)),
        ];
        return kind === 'number' ? padding + shown : shown + padding;
      })
      .join(spaces(GAP))
      .trimEnd(),
  );
}

/** Each cell is one printable line. `left` names the columns that had no room. */
export function columnLines(
  columns: Column[],
  wraps: boolean,
  screen: Screen,
): { lines: string[]; left: string[] } {
  const shown = fit(columns, screen.width ?? Infinity, wraps);
  const head = shown.map(({ name }): Cell => ({ text: name, style: 'dim' }));
  const rows = (shown[0]?.cells ?? []).map((_cell, at) =>
    shown.map(({ cells }) => cells[at] ?? { text: '' }),
  );
  const left = columns.filter(({ cells }) => !shown.some((one) => one.cells === cells));
  return {
    lines: [
      ...rowLines(head, shown, false, screen),
      ...rows.flatMap((cells) => rowLines(cells, shown, wraps, screen)),
    ],
    left: left.map(({ name }) => name),
  };
}
