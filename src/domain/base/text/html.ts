import { decodeHTML, escapeText } from 'entities';

const KEPT_TAGS = `a abbr article b blockquote br caption code col colgroup dd del details div dl dt
  em figcaption figure h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre s section small span
  strike strong sub summary sup table tbody td tfoot th thead tr u ul`.split(/\s+/);
const DROPPED_TAGS = 'body embed form head html iframe object script style svg'.split(' ');

/** Pasted documents and clipboard contents open with these, ahead of their first real tag. */
const PREAMBLE = /^\s*<(?:!doctype\s+html|!--\s*StartFragment|meta\s+[\w-]+\s*=)/i;

/** Any other bare word after the tag's name makes it prose. */
const BARE_ATTRIBUTES = 'border hidden nowrap open reversed'.split(' ');

const LEADING_TAG = new RegExp(
  `^\\s*<(?:${[...KEPT_TAGS, ...DROPPED_TAGS].join('|')})(?:\\s+(?:${BARE_ATTRIBUTES.join('|')}))*` +
    '(?:\\s*/?>|[\\s/]+[\\w:-]+\\s*=)',
  'i',
);

/** `<p>` and `<a href=…>` open HTML; `<5 items`, `<Row>` and `<a few words>` are prose. */
export function isHtml(text: string): boolean {
  return LEADING_TAG.test(text) || PREAMBLE.test(text);
}

function plainToHtml(text: string): string {
  return `<p>${escapeText(text).replace(/\r\n|\r|\n/g, '<br>')}</p>`;
}

/** What to store in an HTML field for text that a caller gave. */
export async function toHtml(text: string): Promise<string> {
  return isHtml(text)
    ? (await import('./sanitize.js')).sanitize(text, KEPT_TAGS)
    : plainToHtml(text);
}

export function withoutTags(html: string): string {
  return decodeHTML(html.replace(/<[^<>]*>/g, ''));
}

/** HTML as one line of text, for a snippet. */
export function toLine(html: string): string {
  return withoutTags(html.replace(/<(?:br|\/p|\/li|\/div|\/h\d)\b/gi, ' $&'))
    .replace(/\s+/g, ' ')
    .trim();
}
