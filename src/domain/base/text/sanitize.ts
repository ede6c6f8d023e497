import sanitizeHtml from 'sanitize-html';

/** HTML without scripts, event handlers and `javascript:` links. */
export function sanitize(html: string, allowedTags: string[]): string {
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
