import { Tokenizer } from 'htmlparser2';

interface Tag {
  name: string;
  attributes: Record<string, string>;
  closes: boolean;
}

const ON_ITS_OWN_LINE = /^(?:blockquote|br|div|h\d|hr|li|p|pre|table|tr)$/;
const CELL = /^t[dh]$/;
const EMBEDDED = /^(?:audio|embed|iframe|img|source|video)$/;
const STRUCK = /^(?:del|s|strike)$/;
const UNSEEN = /^(?:script|style)$/;

const ignore = (): void => undefined;

interface Reader {
  tag(tag: Tag): void;
  text(text: string): void;
}

/** The tokenizer keeps no stack, so that any depth of nesting takes linear time. */
function read(html: string, reader: Reader): void {
  let tag: Tag = { name: '', attributes: {}, closes: true };
  let attribute = { name: '', value: '' };
  const nameAt = (start: number, end: number): string => html.slice(start, end).toLowerCase();
  const addTag = (): void => reader.tag(tag);
  const addText = (text: string): void => {
    if (tag.closes || !UNSEEN.test(tag.name)) reader.text(text);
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
}

function convert(html: string, textOfTag: (tag: Tag) => string): string {
  let all = '';
  read(html, { tag: (tag) => (all += textOfTag(tag)), text: (text) => (all += text) });
  return all;
}

export const withoutTags = (html: string): string => convert(html, () => '');

/** HTML as one line of text, for a snippet. */
export function toLine(html: string): string {
  return convert(html, ({ name }) => (ON_ITS_OWN_LINE.test(name) || CELL.test(name) ? ' ' : ''))
    .replace(/\s+/g, ' ')
    .trim();
}

/** Deeper lists and quotations are indented no further. */
const MOST_INDENTS = 6;

/** Marks lists, quotations, tables, addresses, ticks and strikes, which a reader could not otherwise see. */
class LineReader implements Reader {
  readonly lines: string[] = [];
  private line = '';
  /** It waits for its item's text, which an editor wraps in a paragraph. */
  private bullet = '';
  /** For each open list, the number of its next item, if it is numbered. */
  private readonly lists: (number | undefined)[] = [];
  private quotations = 0;
  private link: { href: string; text: string } | undefined;
  private isInRow = false;
  private isInCode = false;

  text(text: string): void {
    if (this.link) this.link.text += text;
    for (const [at, part] of text.split(/\r?\n/).entries()) {
      if (at > 0) this.breakLine(this.isInCode);
      this.line += this.isInCode || this.line !== '' ? part : part.trimStart();
    }
  }

  tag(tag: Tag): void {
    const { name, closes } = tag;
    if (name === 'tr' || name === 'table') this.isInRow = false;
    if (CELL.test(name)) this.isInRow = true;
    if (ON_ITS_OWN_LINE.test(name)) this.breakLine();
    if (name === 'pre') this.isInCode = !closes;
    if (name === 'blockquote') this.quotations = Math.max(0, this.quotations + (closes ? -1 : 1));
    if (STRUCK.test(name)) this.line += '~~';
    if (closes) this.close(tag);
    else this.open(tag);
  }

  /** A table's row stays on one line. */
  private breakLine(evenIfEmpty = false): void {
    if (this.isInRow) this.line += ' ';
    else if (this.line !== '' || evenIfEmpty) {
      const isRow = !this.isInCode && this.line.startsWith('| ');
      const line = isRow ? this.line.replace(/ +/g, ' ') : this.line;
      const quoted = '> '.repeat(Math.min(this.quotations, MOST_INDENTS));
      this.lines.push(`${quoted}${this.bullet}${line}`.trimEnd());
      [this.line, this.bullet] = ['', ''];
    }
  }

  private open({ name, attributes }: Tag): void {
    const { href, alt = '', src = '', start = '' } = attributes;
    if (name === 'ul') this.lists.push(undefined);
    if (name === 'ol') this.lists.push(/^-?\d+$/.test(start) ? Number(start) : 1);
    if (name === 'li') this.bullet = this.nextBullet(attributes['data-checked']);
    if (name === 'a') this.link = href ? { href, text: '' } : undefined;
    if (CELL.test(name)) this.line += this.line === '' ? '| ' : ' | ';
    if (EMBEDDED.test(name)) this.line += `[${alt}](${src})`;
  }

  private close({ name }: Tag): void {
    if (name === 'ul' || name === 'ol') this.lists.pop();
    if (name === 'li') this.bullet = '';
    if (name !== 'a' || !this.link) return;
    if (this.link.href !== this.link.text) this.line += ` (${this.link.href})`;
    this.link = undefined;
  }

  private nextBullet(checked: string | undefined): string {
    const number = this.lists.pop();
    const indent = '  '.repeat(Math.min(this.lists.length, MOST_INDENTS));
    this.lists.push(number === undefined ? undefined : number + 1);
    if (checked !== undefined) return `${indent}${checked === 'true' ? '☑' : '☐'} `;
    return `${indent}${number === undefined ? '•' : `${number}.`} `;
  }
}

/** HTML as lines of text, for a person to read. */
export function htmlText(html: string): string {
  const reader = new LineReader();
  read(html, reader);
  // Also ends a row that was never closed.
  reader.tag({ name: 'tr', attributes: {}, closes: true });
  return reader.lines.join('\n').trim();
}
