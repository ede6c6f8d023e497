import { Parser } from 'htmlparser2';

/** Where browsers stop nesting too. */
export const MAX_HTML_DEPTH = 512;

/** The parser keeps these on a second stack, from which only their own end tag takes them. */
const FOREIGN = /^(?:math|svg|mi|mo|mn|ms|mtext|annotation-xml|foreignobject|desc|title)$/;
const MOST_FOREIGN_LEFT_OPEN = 10_000;

/** The parser moves its whole stack at each tag, so depth costs quadratic time. This stops early. */
export function nestsTooDeeply(html: string): boolean {
  if (html.length <= MAX_HTML_DEPTH * '<b>'.length) return false;
  let [depth, leftOpen, isTooDeep] = [0, 0, false];
  const parser = new Parser({
    onopentagname() {
      depth += 1;
      isTooDeep ||= depth > MAX_HTML_DEPTH || leftOpen > MOST_FOREIGN_LEFT_OPEN;
      if (isTooDeep) parser.pause();
    },
    onclosetag(name, isImplied) {
      depth -= 1;
      if (isImplied && FOREIGN.test(name)) leftOpen += 1;
    },
  });
  parser.write(html);
  return isTooDeep;
}
