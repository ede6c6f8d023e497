import { Parser } from 'htmlparser2';
import sanitizeHtml from 'sanitize-html';
import { invalidArgument } from '../errors.js';
import { MAX_HTML_DEPTH, nestsTooDeeply } from './html-depth.js';
import { runsCode } from './link-schemes.js';
import type { Losses } from './losses.js';

const ATTRIBUTES: Record<string, string[]> = {
  // The platform's editor marks mentions and colours with class, id, data-* and style.
  '*': ['class', 'id', 'style', 'title', 'dir', 'lang', 'data-*'],
  a: ['href', 'target', 'rel'],
  img: ['src', 'alt', 'width', 'height'],
  li: ['value'],
  ol: ['start', 'type'],
  td: ['colspan', 'rowspan', 'colwidth'],
  th: ['colspan', 'rowspan', 'colwidth'],
};

/** Removed with what they hold. A document's title is no part of its text. */
const NON_TEXT_TAGS = ['script', 'style', 'textarea', 'option', 'xmp', 'title'];
/** What a clipboard wraps around a text, which its writer never typed. */
const WRAPPER_TAGS = ['html', 'head', 'body', 'meta'];
const CLIPBOARD_MARK = /^\s*(?:Start|End)Fragment\s*$/;

/** A picture runs nothing, so it may be a `data:` address. */
const isRefused = (name: string, value: string): boolean =>
  (name === 'href' || (name === 'src' && !/^data:/i.test(value))) && runsCode(value);

const isAllowed = (tag: string, name: string): boolean =>
  ['*', tag].some((key) => ATTRIBUTES[key]?.includes(name.replace(/^data-.*/, 'data-*')));

/** The sanitiser does not say what it removes, so the same parser reads the HTML for that. */
function findLosses(html: string, allowedTags: string[], losses: Losses): void {
  let readTo = 0;
  let hidden: { tag: string; from: number } | undefined;
  const advance = (): void => {
    readTo = parser.endIndex + 1;
  };
  const parser: Parser = new Parser({
    onopentag(tag, attributes): void {
      advance();
      if (hidden || WRAPPER_TAGS.includes(tag)) return;
      if (NON_TEXT_TAGS.includes(tag)) hidden = { tag, from: parser.startIndex };
      else if (allowedTags.includes(tag)) {
        for (const [name, value] of Object.entries(attributes)) {
          if (!isAllowed(tag, name)) losses.add('markup', value ? `${name}=${value}` : name);
          else if (isRefused(name, value)) losses.add('code', value);
        }
      } else losses.add('markup', html.slice(parser.startIndex, readTo));
    },
    onclosetag(tag, isImplied): void {
      if (!isImplied) advance();
      if (tag !== hidden?.tag) return;
      losses.add('markup', html.slice(hidden.from, readTo));
      hidden = undefined;
    },
    oncomment(text): void {
      advance();
      if (!CLIPBOARD_MARK.test(text)) losses.add('comment', text);
    },
    ontext: advance,
    onprocessinginstruction: advance,
  });
  parser.end(html);
  // A tag or a quote that is never closed takes the rest of the text with it.
  const rest = html.slice(readTo);
  if (rest.replace(/<\/[\w:]+\s*>/g, '').trim().length > 1) losses.add('markup', rest);
}

/** HTML without scripts, event handlers and links that run code. */
export function sanitize(html: string, allowedTags: string[], losses?: Losses): string {
  if (nestsTooDeeply(html)) {
    throw invalidArgument(
      `The HTML nests more than ${MAX_HTML_DEPTH} tags deep.`,
      'Close the tags that it leaves open, or flatten it.',
    );
  }
  if (losses) findLosses(html, allowedTags, losses);
  return sanitizeHtml(html, {
    allowedTags,
    allowedAttributes: ATTRIBUTES,
    nonTextTags: NON_TEXT_TAGS,
    // The library takes a list of schemes to keep, and every messenger has its own.
    allowedSchemesAppliedToAttributes: [],
    transformTags: {
      '*': (tagName, attributes) => ({
        tagName,
        attribs: Object.fromEntries(
          Object.entries(attributes).filter(([name, value]) => !isRefused(name, value)),
        ),
      }),
    },
    parseStyleAttributes: false,
  });
}
