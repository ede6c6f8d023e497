import { badRequest } from '../refusal.js';

function literal(character: string): string {
  return character.replace(/[\\^$.*+?()[\]{}|/]/, '\\$&');
}

/** The regular expressions for the stretches between `%` signs. */
function stretchesOf(pattern: string): string[] {
  const stretches: string[] = [];
  let current = '';
  for (const [token] of pattern.matchAll(/\\?./gsu)) {
    if (token === '\\') throw badRequest('LIKE pattern must not end with escape character');
    if (token === '%') {
      stretches.push(current);
      current = '';
    } else {
      current += token === '_' ? '.' : literal(token.replace(/^\\/, ''));
    }
  }
  return [...stretches, current];
}

/**
 * Postgres LIKE (assumed): case-sensitive, with backslash escapes. Each stretch has a fixed length
 * and takes its leftmost match, so no pattern can make the search backtrack.
 */
export function compileLike(pattern: string, ignoresCase = false): (text: string) => boolean {
  const stretches = stretchesOf(pattern).map((source, index, all) => {
    const start = index === 0 ? '^' : '';
    const end = index === all.length - 1 ? '$' : '';
    return new RegExp(start + source + end, ignoresCase ? 'gisu' : 'gsu');
  });
  return (text) => {
    let position = 0;
    return stretches.every((stretch) => {
      stretch.lastIndex = position;
      const found = stretch.test(text);
      position = stretch.lastIndex;
      return found;
    });
  };
}
