import { htmlToInline } from '../docs/markdown/html-to-inline.js';
import { writeMarkdown } from '../docs/markdown/syntax.js';

export function htmlToMarkdown(html: string): string {
  return writeMarkdown([{ type: 'paragraph', children: htmlToInline(html) }]).trim();
}
