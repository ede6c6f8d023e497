/** Each try parses the block again, so a word that is everywhere is given up on. */
const MOST_TRIES = 20;
/** A tag, a word or an entity with its punctuation, or one space. */
const TOKEN = /<[^<>]*>|[^\s<]+|[^]/g;

const tokensOf = (html: string): string[] => html.match(TOKEN) ?? [];

function sharedStart(first: string[], second: string[]): number {
  const at = first.findIndex((token, index) => token !== second[index]);
  return at < 0 ? first.length : at;
}

/** The one stretch that differs. An insertion takes a neighbour along, to be found by. */
function change(seen: string, wanted: string): { from: string; to: string } {
  const [old, next] = [tokensOf(seen), tokensOf(wanted)];
  let start = sharedStart(old, next);
  let kept = sharedStart(old.slice(start).reverse(), next.slice(start).reverse());
  if (start + kept === old.length) {
    if (old[start - 1]?.startsWith('<') === false) start -= 1;
    else kept = Math.max(0, kept - 1);
  }
  const middle = (tokens: string[]): string => tokens.slice(start, tokens.length - kept).join('');
  return { from: middle(old), to: middle(next) };
}

/**
 * Makes the change from `seen` to `wanted` in the stored HTML itself, so that what Markdown does
 * not show stays. Gives `wanted` where no such edit reads back as wanted.
 */
export function editHtml(
  { stored, seen, wanted }: { stored: string; seen: string; wanted: string },
  readsAsWanted: (html: string) => boolean,
): string {
  const { from, to } = change(seen, wanted);
  if (stored === seen || from === '' || (from + to).includes('<')) return wanted;
  let at = stored.indexOf(from);
  for (let tries = 0; at >= 0 && tries < MOST_TRIES; tries += 1) {
    const isInTag = stored.lastIndexOf('<', at) > stored.lastIndexOf('>', at);
    const edited = stored.slice(0, at) + to + stored.slice(at + from.length);
    if (!isInTag && readsAsWanted(edited)) return edited;
    at = stored.indexOf(from, at + 1);
  }
  return wanted;
}
