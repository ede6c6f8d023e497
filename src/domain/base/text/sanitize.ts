import sanitizeHtml from 'sanitize-html';
import { invalidArgument } from '../errors.js';
import { MAX_HTML_DEPTH, nestsTooDeeply } from './html-depth.js';

/** HTML without scripts, event handlers and `javascript:` links. */
export function sanitize(html: string, allowedTags: string[]): string {
  if (nestsTooDeeply(html)) {
    throw invalidArgument(
      `The HTML nests more than ${MAX_HTML_DEPTH} tags deep.`,
      'Close the tags that it leaves open, or flatten it.',
    );
  }
  return sanitizeHtml(html, {
    allowedTags,
    // The platform's editor marks mentions and colours with class, id, data-* and style.
    allowedAttributes: {
      '*': ['class', 'id', 'style', 'title', 'dir', 'lang', 'data-*'],
      a: ['href', 'target', 'rel'],
      img: ['src', 'alt', 'width', 'height'],
      ol: ['start', 'type'],
      td: ['colspan', 'rowspan', 'colwidth'],
      th: ['colspan', 'rowspan', 'colwidth'],
    },
    // A document's title is no part of its text.
    nonTextTags: ['script', 'style', 'textarea', 'option', 'xmp', 'title'],
    allowedSchemes: ['http', 'https', 'mailto', 'tel'],
    allowedSchemesByTag: { img: ['http', 'https', 'data'] },
    parseStyleAttributes: false,
  });
}
