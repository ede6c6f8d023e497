import { hasCode } from '../../../base/errors.js';
import { Tokenizer } from './tokens.js';

/** Where the top-level headings start. A text past the parser's limits counts as having none. */
export function headingOffsets(text: string): number[] {
  try {
    const tokens = new Tokenizer().blocks(text.replace(/^\uFEFF/, ''));
    const ends = Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length);
    return tokens.flatMap(({ type, level, map }) =>
      type === 'heading_open' && level === 0 && map ? (ends[map[0] - 1] ?? 0) : [],
    );
  } catch (error) {
    if (hasCode(error, 'invalid_argument')) return [];
    throw error;
  }
}
