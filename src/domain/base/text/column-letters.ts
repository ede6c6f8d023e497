/** As a spreadsheet names a column: A, B, and AA after Z. */
export const columnLetters = (at: number): string =>
  (at < 26 ? '' : columnLetters(Math.floor(at / 26) - 1)) + String.fromCharCode(65 + (at % 26));

/** The column of `B` or of a reference such as `B12`, counted from 0. */
export const columnOf = (reference: string): number => {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) > 64; at += 1)
    column = column * 26 + (reference.charCodeAt(at) & 31);
  return column - 1;
};
