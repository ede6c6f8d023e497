import { fromHtml } from 'hast-util-from-html';
import { toMdast } from 'hast-util-to-mdast';
import { writeMarkdown } from '../../../domain/base/text/write-markdown.js';
import type { DocumentText } from '../../../domain/ports/documents.js';

export function readHtml(utf8: Uint8Array): DocumentText {
  const tree = toMdast(fromHtml(new TextDecoder().decode(utf8)), {
    // A picture's address may be the whole picture.
    handlers: { img: () => ({ type: 'text', value: '(picture)' }) },
    nodeHandlers: { comment: () => undefined },
  });
  const markdown = writeMarkdown(tree.type === 'root' ? tree.children : [tree]).trim();
  return { unit: undefined, parts: [{ name: '', markdown }] };
}
