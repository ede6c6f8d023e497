import { Parser } from 'htmlparser2';
import { nestsTooDeeply } from '../../base/text/html-depth.js';

const ON_ITS_OWN_LINE = /^(?:blockquote|br|div|h\d|hr|li|p|pre|tr)$/;

const EMBEDDED = /^(?:audio|embed|iframe|img|source|video)$/;
const STRUCK = /^(?:del|s|strike)$/;

function bulletOf({ 'data-checked': checked }: Record<string, string>): string {
  return checked === undefined ? '• ' : checked === 'true' ? '☑ ' : '☐ ';
}

/** HTML as text, with what a reader could not otherwise see change: addresses, ticks and strikes. */
export function htmlText(html: string): string {
  if (nestsTooDeeply(html)) return html;
  const parts: string[] = [];
  const links: { href: string | undefined; from: number }[] = [];
  const parser = new Parser({
    onopentag(tag, attributes): void {
      if (ON_ITS_OWN_LINE.test(tag)) parts.push('\n');
      if (tag === 'li') parts.push(bulletOf(attributes));
      if (tag === 'td' || tag === 'th') parts.push(' | ');
      if (EMBEDDED.test(tag)) parts.push(`[${attributes.alt ?? ''}](${attributes.src ?? ''})`);
      if (STRUCK.test(tag)) parts.push('~~');
      if (tag === 'a') links.push({ href: attributes.href, from: parts.length });
    },
    onclosetag(tag): void {
      if (ON_ITS_OWN_LINE.test(tag)) parts.push('\n');
      if (STRUCK.test(tag)) parts.push('~~');
      const link = tag === 'a' ? links.pop() : undefined;
      if (link?.href && link.href !== parts.slice(link.from).join(''))
        parts.push(` (${link.href})`);
    },
    ontext: (text) => void parts.push(text),
  });
  parser.end(html);
  return parts
    .join('')
    .replace(/(?<=^[•☑☐] )\n+/gm, '')
    .replace(/\n+/g, '\n')
    .trim();
}
