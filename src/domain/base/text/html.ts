import { escapeText } from 'entities';
import type { Losses } from './losses.js';

const KEPT_TAGS = `a abbr article b blockquote br caption code col colgroup dd del details div dl dt
  em figcaption figure h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre s section small span
  strike strong sub summary sup table tbody td tfoot th thead tr u ul`.split(/\s+/);
const DROPPED_TAGS = 'body embed form head html iframe object script style svg'.split(' ');

/** Pasted documents and clipboard contents open with these, ahead of their first real tag. */
const PREAMBLE = /^\s*<(?:!doctype\s+html|!--\s*StartFragment|meta\s+[\w-]+\s*=)/i;

/** Any other bare word after the tag's name makes it prose. */
const BARE_ATTRIBUTES = 'border hidden nowrap open reversed'.split(' ');

const tagOf = (names: string[]): string =>
  `(?:${names.join('|')})(?:\\s+(?:${BARE_ATTRIBUTES.join('|')}))*(?:\\s*/?>|[\\s/]+[\\w:-]+\\s*=)`;

const LEADING_TAG = new RegExp(`^\\s*<${tagOf([...KEPT_TAGS, ...DROPPED_TAGS])}`, 'i');

/** Tags that pasted HTML holds, and that open no text. The last are those of Office. */
const OTHER_TAGS =
  `address aside audio base big button center cite font footer header input label link
  main math meta nav noscript option path picture q samp select source textarea time title tt var video
  wbr xml xmp [ovw]:\\w+`.split(/\s+/);

/** The bracket of `List<Row>` or `<ops@example.com>`, which a parser would take for a tag's. */
const PROSE_BRACKET = new RegExp(
  `<(?!!--|!doctype\\s+html|!\\[(?:end)?if\\b|\\?xml|/?${tagOf([...KEPT_TAGS, ...DROPPED_TAGS, ...OTHER_TAGS])})`,
  'gi',
);

/** Tags that need no closing one, or that nobody would type as a placeholder. */
const MAY_STAY_OPEN = /^(?:\w\w?|col|colgroup|div|html|img|span|strong|tbody|tfoot|thead|wbr)$/;

/** Spares most texts the loading of the parser. */
const MAY_BE_MARKDOWN = /\*\*|`|\]\(|^[ \t]*(?:[-*+]|\d+[.)]|#{2,6})[ \t]|-:?[ \t]*\|/m;
/** A longer text is stored as typed: parsing holds up every other call. */
const MAX_MARKDOWN_CHARS = 100_000;

/** `<p>` and `<a href=…>` open HTML; `<5 items`, `<Row>` and `<a few words>` are prose. */
export function isHtml(text: string): boolean {
  return LEADING_TAG.test(text) || PREAMBLE.test(text);
}

/** Turns into text each bare tag that nothing closes, as `<path>` in `cd <path>`. */
export function escapeUnclosed(html: string, mayStayOpen: RegExp): string {
  const closed = new Set(html.toLowerCase().match(/(?<=<\/)\w+/g));
  return html.replace(/<(\w+)>/g, (tag, typed: string) => {
    const name = typed.toLowerCase();
    return closed.has(name) || mayStayOpen.test(name) ? tag : escapeText(tag);
  });
}

/** HTML in which whatever stands in angle brackets and is no tag has become text. */
export function escapeProse(html: string): string {
  return escapeUnclosed(html.replace(PROSE_BRACKET, '&lt;'), MAY_STAY_OPEN);
}

function plainToHtml(text: string): string {
  return `<p>${escapeText(text).replace(/\r\n|\r|\n/g, '<br>')}</p>`;
}

/** What to store in an HTML field for text that a caller gave. */
export async function toHtml(text: string, losses?: Losses): Promise<string> {
  return isHtml(text)
    ? (await import('./sanitize.js')).sanitize(escapeProse(text), KEPT_TAGS, losses)
    : plainToHtml(text);
}

/** As `toHtml`, for a comment or a description, where unmistakable Markdown is read too. */
export async function proseToHtml(text: string, losses?: Losses): Promise<string> {
  if (isHtml(text) || text.length > MAX_MARKDOWN_CHARS || !MAY_BE_MARKDOWN.test(text))
    return toHtml(text, losses);
  return (await import('./light-markdown.js')).markdownToHtml(text, losses) ?? plainToHtml(text);
}
