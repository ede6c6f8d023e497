/** Text at a place on a page. `size` is that of its font. */
export type Piece = { text: string; left: number; right: number; y: number; size: number };

/** The pieces of a line that stand apart, from left to right. */
export type TextLine = { cells: Piece[]; y: number; size: number };

/** In font sizes: the gaps that part two words, and two cells. */
const [WORD_GAP, CELL_GAP] = [0.12, 0.55];

function cellsOf(pieces: Piece[]): Piece[] {
  const cells: Piece[] = [];
  let previous: Piece | undefined;
  for (const piece of pieces.sort((a, b) => a.left - b.left)) {
    // Some programs make text bold by printing it twice.
    if (previous?.text === piece.text && piece.left - previous.left < piece.size / 10) continue;
    const last = cells.at(-1);
    const gap = last ? (piece.left - last.right) / piece.size : Infinity;
    if (last && gap < CELL_GAP) {
      // Raised kopiykas, or the index of an article, would become more digits of the number.
      const isRaised =
        last.y - piece.y > piece.size / 4 && /\d$/.test(last.text) && /^\d/.test(piece.text);
      last.text += (gap > WORD_GAP ? ' ' : isRaised ? '^' : '') + piece.text;
      last.right = Math.max(last.right, piece.right);
    } else cells.push({ ...piece });
    previous = piece;
  }
  return cells;
}

export function linesOf(pieces: Piece[]): TextLine[] {
  const lines: TextLine[] = [];
  for (const piece of pieces.toSorted((a, b) => a.y - b.y)) {
    const line = lines.at(-1);
    if (line && piece.y - line.y < Math.max(line.size, piece.size) * 0.45) {
      line.cells.push(piece);
      line.size = Math.max(line.size, piece.size);
    } else lines.push({ cells: [piece], y: piece.y, size: piece.size });
  }
  return lines.map((line) => ({ ...line, cells: cellsOf(line.cells) }));
}
