import { Tokenizer } from 'htmlparser2';

interface Tag {
  name: string;
  attributes: Record<string, string>;
  closes: boolean;
}

const ON_ITS_OWN_LINE = /^(?:blockquote|br|div|h\d|hr|li|p|pre|tr)$/;
const CELL = /^t[dh]$/;
const EMBEDDED = /^(?:audio|embed|iframe|img|source|video)$/;
const STRUCK = /^(?:del|s|strike)$/;
const UNSEEN = /^(?:script|style)$/;

const ignore = (): void => undefined;

/**
 * The text of HTML, with whatever `textOfTag` puts in the place of each tag. The tokenizer keeps no
 * stack, so that any depth of nesting takes linear time.
 */
function convert(html: string, textOfTag: (tag: Tag, before: string[]) => string): string {
  const parts: string[] = [];
  let tag: Tag = { name: '', attributes: {}, closes: true };
  let attribute = { name: '', value: '' };
  const nameAt = (start: number, end: number): string => html.slice(start, end).toLowerCase();
  const addTag = (): void => void parts.push(textOfTag(tag, parts));
  const addText = (text: string): void => {
    if (tag.closes || !UNSEEN.test(tag.name)) parts.push(text);
  };
  const tokenizer = new Tokenizer(
    {},
    {
      onopentagname: (start, end) =>
        (tag = { name: nameAt(start, end), attributes: {}, closes: false }),
      onattribname: (start, end) => (attribute = { name: nameAt(start, end), value: '' }),
      onattribdata: (start, end) => (attribute.value += html.slice(start, end)),
      onattribentity: (point) => (attribute.value += String.fromCodePoint(point)),
      onattribend: () => (tag.attributes[attribute.name] ??= attribute.value),
      onopentagend: addTag,
      onselfclosingtag: addTag,
      onclosetag(start, end) {
        tag = { name: nameAt(start, end), attributes: {}, closes: true };
        addTag();
      },
      ontext: (start, end) => addText(html.slice(start, end)),
      ontextentity: (point) => addText(String.fromCodePoint(point)),
      oncdata: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onprocessinginstruction: ignore,
      onend: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return parts.join('');
}

export const withoutTags = (html: string): string => convert(html, () => '');

/** HTML as one line of text, for a snippet. */
export function toLine(html: string): string {
  return convert(html, ({ name }) => (ON_ITS_OWN_LINE.test(name) || CELL.test(name) ? ' ' : ''))
    .replace(/\s+/g, ' ')
    .trim();
}

/** Deeper lists are indented no further. */
const MOST_INDENTS = 6;

/** Marks lists, tables, addresses, ticks and strikes, which a reader could not otherwise see. */
class Marks {
  /** For each open list, the number of its next item, if it is numbered. */
  private readonly lists: (number | undefined)[] = [];
  private link: { href: string; from: number } | undefined;
  private isAfterBullet = false;

  of(tag: Tag, before: string[]): string {
    const mark = tag.closes ? this.closing(tag, before) : this.opening(tag, before);
    // An editor wraps an item's text in a paragraph, which stays on the line of its bullet.
    const staysOnLine = this.isAfterBullet && tag.name === 'p' && !tag.closes;
    this.isAfterBullet = tag.name === 'li' && !tag.closes;
    return ON_ITS_OWN_LINE.test(tag.name) && !staysOnLine ? `\n${mark}` : mark;
  }

  private opening({ name, attributes }: Tag, before: string[]): string {
    const { href, alt = '', src = '' } = attributes;
    if (name === 'ul' || name === 'ol') this.lists.push(name === 'ol' ? 1 : undefined);
    if (name === 'a') this.link = href ? { href, from: before.length } : undefined;
    if (name === 'li') return this.bullet(attributes['data-checked']);
    if (CELL.test(name)) return ' | ';
    if (EMBEDDED.test(name)) return `[${alt}](${src})`;
    return STRUCK.test(name) ? '~~' : '';
  }

  private closing({ name }: Tag, before: string[]): string {
    if (name === 'ul' || name === 'ol') this.lists.pop();
    if (name !== 'a' || !this.link) return STRUCK.test(name) ? '~~' : '';
    const { href, from } = this.link;
    this.link = undefined;
    return href === before.slice(from).join('') ? '' : ` (${href})`;
  }

  private bullet(checked: string | undefined): string {
    const number = this.lists.pop();
    const indent = '  '.repeat(Math.min(this.lists.length, MOST_INDENTS));
    this.lists.push(number && number + 1);
    if (checked !== undefined) return `${indent}${checked === 'true' ? '☑' : '☐'} `;
    return `${indent}${number === undefined ? '•' : `${number}.`} `;
  }
}

/** HTML as lines of text, for a person to read. */
export function htmlText(html: string): string {
  const marks = new Marks();
  return convert(html, (tag, before) => marks.of(tag, before))
    .split('\n')
    .filter((line) => line.trim() !== '')
    .join('\n')
    .trim();
}
