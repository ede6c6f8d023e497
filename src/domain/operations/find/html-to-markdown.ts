import { writeMarkdown } from '../../base/text/write-markdown.js';
import { htmlToInline } from '../docs/markdown/html-to-inline.js';

export function htmlToMarkdown(html: string): string {
  return writeMarkdown([{ type: 'paragraph', children: htmlToInline(html) }]).trim();
}
