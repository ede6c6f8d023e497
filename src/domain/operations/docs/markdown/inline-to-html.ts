import { escapeAttribute, escapeText } from 'entities';
import type { PhrasingContent } from 'mdast';
import { sanitize } from '../../../base/text/sanitize.js';

export const INLINE_TAGS = 'a b br code del em i mark s span strong sub sup u'.split(' ');

const MARK_TAGS = { strong: 'strong', emphasis: 'em', delete: 's' };
const MENTION = /^mention:(\d+)$/;

/** The addresses that reference-style links stand for. */
export type Definitions = Map<string, string>;

function anchor(url: string | undefined, inner: string): string {
  const id = MENTION.exec(url ?? '')?.[1];
  if (id !== undefined)
    return `<a class="mention-user" id="mention-${id}" data-id="${id}">${inner}</a>`;
  return `<a href="${escapeAttribute(url ?? '')}">${inner}</a>`;
}

/** `List<Row>` is a tag to Markdown, but text to its writer. */
function rawHtml(value: string): string {
  if (value.startsWith('<!--')) return '';
  const name = /^<\/?([a-z]+)[\s/>]/i.exec(value)?.[1] ?? '';
  return INLINE_TAGS.includes(name.toLowerCase()) ? value : escapeText(value);
}

function nodeHtml(node: PhrasingContent, definitions: Definitions, inLink = false): string {
  const linked = inLink || node.type === 'link' || node.type === 'linkReference';
  const inner =
    'children' in node
      ? node.children.map((child) => nodeHtml(child, definitions, linked)).join('')
      : '';
  const url =
    'url' in node ? node.url : 'identifier' in node ? definitions.get(node.identifier) : '';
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
    case 'image':
    case 'imageReference': {
      // The platform's text has no pictures, and a link cannot hold another.
      const label = escapeText(node.alt?.trim() ? node.alt : (url ?? ''));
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

export function inlineToHtml(
  nodes: PhrasingContent[],
  definitions: Definitions = new Map(),
): string {
  return cleanInline(nodes.map((node) => nodeHtml(node, definitions)).join(''));
}
