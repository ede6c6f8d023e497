import type { Json } from '../../base/json.js';

export const isBlankCell = (cell: Json | undefined): boolean =>
  cell == null || (typeof cell === 'string' && cell.trim() === '');

/** How a printed table says that there is no value. */
export const isDash = (cell: Json | undefined): boolean =>
  typeof cell === 'string' && /^\s*[-–—−]{1,3}\s*$/.test(cell);
