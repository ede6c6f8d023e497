import { escapeAttribute, escapeText } from 'entities';
import type { PhrasingContent } from 'mdast';
import { escapeUnclosed, isHtml } from '../../../base/text/html.js';
import { runsCode } from '../../../base/text/link-schemes.js';
import type { Losses } from '../../../base/text/losses.js';
import { sanitize } from '../../../base/text/sanitize.js';

export const INLINE_TAGS = 'a b br code del em i mark s span strong sub sup u'.split(' ');

const MARK_TAGS = { strong: 'strong', emphasis: 'em', delete: 's' };
const MENTION = /^mention:(\d+)$/;

function anchor(url: string, inner: string, losses: Losses | undefined): string {
  if (/^block:\d+$/.test(url)) {
    losses?.add('block', url);
    return inner;
  }
  const id = MENTION.exec(url)?.[1];
  if (id !== undefined)
    return `<a class="mention-user" id="mention-${id}" data-id="${id}">${inner}</a>`;
  return `<a href="${escapeAttribute(url)}">${inner}</a>`;
}

/** The ids that `read_page` puts in comments are no part of the text. */
export function dropComment(comment: string, losses: Losses | undefined): void {
  const text = comment.slice('<!--'.length, -'-->'.length);
  if (!/^\s*(?:#\d+\s*)?$/.test(text)) losses?.add('comment', text);
}

/** `List<Row>` and `<a number>` are tags to Markdown, but text to their writer. */
function rawHtml(value: string, losses: Losses | undefined): string {
  if (value.startsWith('<!--')) {
    dropComment(value, losses);
    return '';
  }
  const name = /^<\/?([a-z]+)[\s/>]/i.exec(value)?.[1] ?? '';
  const isTag = INLINE_TAGS.includes(name.toLowerCase()) && isHtml(value.replace('</', '<'));
  return isTag ? value : escapeText(value);
}

/** A path beside the Markdown file, as in Notion's export, or on a drive. */
const isLocal = (url: string): boolean =>
  url !== '' &&
  (/^file:/i.test(url) || !/^(?:[a-z][a-z\d+.-]+:|\/\/)/i.test(url.trim())) &&
  !runsCode(url);

const picturesIn = (node: PhrasingContent): string[] =>
  node.type === 'image' ? [node.url] : 'children' in node ? node.children.flatMap(picturesIn) : [];

/** A link cannot hold another, so the address of a picture in it follows it. */
function pictureLinks(link: PhrasingContent, losses: Losses | undefined): string {
  return picturesIn(link)
    .map((url) => {
      if (runsCode(url)) losses?.add('code', url);
      return url === '' || isLocal(url) || runsCode(url)
        ? ''
        : ` (${anchor(url, escapeText(url), losses)})`;
    })
    .join('');
}

function nodeHtml(node: PhrasingContent, losses: Losses | undefined, inLink = false): string {
  const linked = inLink || node.type === 'link';
  const inner =
    'children' in node
      ? node.children.map((child) => nodeHtml(child, losses, linked)).join('')
      : '';
  const url = 'url' in node ? node.url : '';
  if ('title' in node && node.title) losses?.add('title', node.title);
  switch (node.type) {
    case 'text':
      return escapeText(node.value.replace(/\r?\n/g, ' '));
    case 'inlineCode':
      return `<code>${escapeText(node.value.replace(/\r?\n/g, ' '))}</code>`;
    case 'break':
      return '<br>';
    case 'html':
      return rawHtml(node.value, losses);
    case 'strong':
    case 'emphasis':
    case 'delete':
      return `<${MARK_TAGS[node.type]}>${inner}</${MARK_TAGS[node.type]}>`;
    case 'image': {
      // The platform's text has no pictures, and a link cannot hold another.
      const label = escapeText(node.alt?.trim() ? node.alt : url);
      if (isLocal(url)) losses?.add('picture', url);
      return inLink || isLocal(url) ? label : anchor(url, label, losses);
    }
    default:
      return anchor(url, inner || escapeText(url), losses) + pictureLinks(node, losses);
  }
}

/** Safe HTML in the platform's own spelling. */
export function cleanInline(html: string, losses?: Losses): string {
  const safe = html.includes('<')
    ? sanitize(html, INLINE_TAGS, losses).replaceAll('<br />', '<br>')
    : html;
  return safe
    .replaceAll('\u00A0', '&nbsp;')
    .replace(/^(?: |&nbsp;)+|(?<! |&nbsp;)(?: |&nbsp;)+$/g, '')
    .replace(/(<a class="mention-user"[^>]*>[^<]*<\/a>)(?: |$)/g, '$1&nbsp;');
}

export function inlineToHtml(nodes: PhrasingContent[], losses?: Losses): string {
  const html = nodes.map((node) => nodeHtml(node, losses)).join('');
  return cleanInline(escapeUnclosed(html, /^br$/), losses);
}
