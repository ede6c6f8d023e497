import { escapeAttribute } from 'entities';
import { DomUtils, parseDocument } from 'htmlparser2';
import type { PhrasingContent } from 'mdast';
import { hasCode } from '../../../base/errors.js';
import { nestsTooDeeply } from '../../../base/text/html-depth.js';
import { toLine } from '../../../base/text/html-text.js';
import { writeMarkdown } from '../../../base/text/write-markdown.js';
import { INLINE_TAGS, inlineToHtml } from './inline-to-html.js';
import { MarkdownParser } from './parse-markdown.js';

type HtmlNode = ReturnType<typeof parseDocument>['children'][number];
type Element = Extract<HtmlNode, { attribs: unknown }>;

const MARKS = new Map<string, 'strong' | 'emphasis' | 'delete'>([
  ['strong', 'strong'],
  ['b', 'strong'],
  ['em', 'emphasis'],
  ['i', 'emphasis'],
  ['s', 'delete'],
  ['del', 'delete'],
]);

interface Spelling {
  /** Write marks as tags, which work anywhere. */
  tags: boolean;
  oneLine: boolean;
}

export const rawNode = (value: string): { type: 'html'; value: string } => ({
  type: 'html',
  value,
});
const text = (value: string): PhrasingContent[] => (value ? [{ type: 'text', value }] : []);

/** Takes the spaces off both ends, since Markdown's marks may not touch one. */
function trim(nodes: PhrasingContent[]): { lead: string; core: PhrasingContent[]; tail: string } {
  const [first, last] = [nodes[0], nodes.at(-1)];
  const whole = { lead: '', tail: '' };
  if (first?.type === 'text') {
    whole.lead = first.value.slice(0, first.value.length - first.value.trimStart().length);
    first.value = first.value.trimStart();
  }
  if (last?.type === 'text') {
    whole.tail = last.value.slice(last.value.trimEnd().length);
    last.value = last.value.trimEnd();
  }
  return { ...whole, core: nodes.filter((node) => node.type !== 'text' || node.value !== '') };
}

function asTags({ name, attribs }: Element, children: PhrasingContent[]): PhrasingContent[] {
  const attributes = Object.entries(attribs)
    .filter(([key]) => /^[a-z][\w-]*$/.test(key))
    .map(
      ([key, value]) =>
        ` ${key}="${escapeAttribute(value).replace(/[|\r\n]/g, (sign) => `&#${sign.charCodeAt(0)};`)}"`,
    );
  return [rawNode(`<${name}${attributes.join('')}>`), ...children, rawNode(`</${name}>`)];
}

const lineBreak = ({ tags, oneLine }: Spelling): PhrasingContent =>
  tags || oneLine ? rawNode('<br>') : { type: 'break' };

const isOwnLine = (node: HtmlNode): boolean =>
  DomUtils.isTag(node) && /^(p|div|li|ul|ol|h\d|blockquote|pre|tr|td|th)$/.test(node.name);

function startsLine(node: HtmlNode): boolean {
  const isContent = (one: HtmlNode): boolean =>
    DomUtils.isTag(one) || (DomUtils.isText(one) && one.data.trim() !== '');
  if (!isContent(node)) return false;
  let before = node.prev;
  while (before && !isContent(before)) before = before.prev;
  return before !== null && (isOwnLine(node) || isOwnLine(before));
}

function fromElement(element: Element, spelling: Spelling): PhrasingContent[] {
  const { name, attribs } = element;
  if (name === 'br') return [lineBreak(spelling)];
  if (name === 'img') return [{ type: 'image', url: attribs.src ?? '', alt: attribs.alt }];
  const children = fromNodes(element.children, spelling);
  if (!INLINE_TAGS.includes(name)) return children;
  const isMention = attribs.class === 'mention-user' && /^\d+$/.test(attribs['data-id'] ?? '');
  const url = isMention ? `mention:${attribs['data-id'] ?? ''}` : attribs.href;
  const mark = MARKS.get(name);
  if (children.length === 0) return [];
  if (spelling.tags && !isMention) return asTags(element, children);
  if (name === 'a' && url !== undefined) return [{ type: 'link', url, children }];
  const [only] = children;
  if (name === 'code' && only?.type === 'text' && children.length === 1)
    return [{ type: 'inlineCode', value: only.value }];
  if (!mark) return asTags(element, children);
  const { lead, core, tail } = trim(children);
  return [
    ...text(lead),
    ...(core.length > 0 ? [{ type: mark, children: core }] : []),
    ...text(tail),
  ];
}

function fromNodes(nodes: HtmlNode[], spelling: Spelling): PhrasingContent[] {
  const joined: PhrasingContent[] = [];
  const parts = nodes.flatMap((node) => [
    ...(startsLine(node) ? [lineBreak(spelling)] : []),
    ...(DomUtils.isTag(node) ? fromElement(node, spelling) : []),
    ...(DomUtils.isText(node) ? text(node.data.replace(/[\r\n]+/g, ' ')) : []),
  ]);
  for (const part of parts) {
    const last = joined.at(-1);
    if (part.type === 'text' && last?.type === 'text') last.value += part.value;
    else if (part.type === 'text' && last?.type === 'link' && last.url.startsWith('mention:')) {
      // The editor puts a no-break space after a mention, and writing puts it back.
      joined.push(...text(part.value.replace(/^\u00A0/, ' ')));
    } else joined.push(part);
  }
  return joined;
}

function readsBack(nodes: PhrasingContent[], oneLine: boolean): boolean {
  if (nodes.every(({ type }) => type === 'text')) return true;
  // A table splits its cells before it reads code spans, and the two disagree about this pair.
  if (oneLine && JSON.stringify(nodes).includes('\\|')) return false;
  const markdown = writeMarkdown([{ type: 'paragraph', children: nodes }]);
  // The library would spell the letters beside such a mark as numbers, which nobody can read.
  if (markdown.includes('&#x')) return false;
  try {
    const [paragraph, ...others] = new MarkdownParser().parse(markdown);
    return (
      others.length === 0 &&
      paragraph?.type === 'paragraph' &&
      inlineToHtml(paragraph.children) === inlineToHtml(nodes)
    );
  } catch (error) {
    // The limits are for what is written. A stored block is still read.
    if (hasCode(error, 'invalid_argument')) return false;
    throw error;
  }
}

/** Rich text as Markdown. Where its signs would read back as something else, tags stand in. */
export function htmlToInline(html: string, oneLine = false): PhrasingContent[] {
  // One such block must not keep its page from being read, so its words stand for it.
  if (nestsTooDeeply(html)) return text(toLine(html));
  const { children } = parseDocument(html);
  const spell = (tags: boolean): PhrasingContent[] =>
    trim(fromNodes(children, { tags, oneLine })).core;
  const plain = spell(false);
  return readsBack(plain, oneLine) ? plain : spell(true);
}
