import { escapeAttribute, escapeText } from 'entities';
import type { PhrasingContent } from 'mdast';
import { sanitize } from '../../../base/text/sanitize.js';

export const INLINE_TAGS = 'a b br code del em i mark s span strong sub sup u'.split(' ');

const MARK_TAGS = { strong: 'strong', emphasis: 'em', delete: 's' };
const MENTION = /^mention:(\d+)$/;

function anchor(url: string, inner: string): string {
  const id = MENTION.exec(url)?.[1];
  if (id !== undefined)
    return `<a class="mention-user" id="mention-${id}" data-id="${id}">${inner}</a>`;
  return `<a href="${escapeAttribute(url)}">${inner}</a>`;
}

/** `List<Row>` is a tag to Markdown, but text to its writer. */
function rawHtml(value: string): string {
  if (value.startsWith('<!--')) return '';
  const name = /^<\/?([a-z]+)[\s/>]/i.exec(value)?.[1] ?? '';
  return INLINE_TAGS.includes(name.toLowerCase()) ? value : escapeText(value);
}

function nodeHtml(node: PhrasingContent, inLink = false): string {
  const linked = inLink || node.type === 'link';
  const inner =
    'children' in node ? node.children.map((child) => nodeHtml(child, linked)).join('') : '';
  const url = 'url' in node ? node.url : '';
  switch (node.type) {
    case 'text':
      return escapeText(node.value.replace(/\r?\n/g, ' '));
    case 'inlineCode':
      return `<code>${escapeText(node.value.replace(/\r?\n/g, ' '))}</code>`;
    case 'break':
      return '<br>';
    case 'html':
      return rawHtml(node.value);
    case 'strong':
    case 'emphasis':
    case 'delete':
      return `<${MARK_TAGS[node.type]}>${inner}</${MARK_TAGS[node.type]}>`;
    case 'image': {
      // The platform's text has no pictures, and a link cannot hold another.
      const label = escapeText(node.alt?.trim() ? node.alt : url);
      return inLink ? label : anchor(url, label);
    }
    default:
      return anchor(url, inner);
  }
}

/** Safe HTML in the platform's own spelling. */
export function cleanInline(html: string): string {
  const safe = html.includes('<') ? sanitize(html, INLINE_TAGS).replaceAll('<br />', '<br>') : html;
  return safe
    .replaceAll('\u00A0', '&nbsp;')
    .replace(/^(?: |&nbsp;)+|(?<! |&nbsp;)(?: |&nbsp;)+$/g, '')
    .replace(/(<a class="mention-user"[^>]*>[^<]*<\/a>)(?: |$)/g, '$1&nbsp;');
}

export function inlineToHtml(nodes: PhrasingContent[]): string {
  return cleanInline(nodes.map((node) => nodeHtml(node)).join(''));
}
