import { ux } from '@oclif/core';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { clip } from '../../../../domain/base/text/quote.js';
import { printable } from '../printable.js';

/** Where an answer is read, and by whom. */
export interface Screen {
  /** Of the terminal. A pipe has none, and there nothing is cut, wrapped or left out. */
  width: number | undefined;
  isTerminal: boolean;
  zone: string;
  language: string;
  now: Date;
  /** Empty fields are shown too, and columns keep their order. */
  showsAll: boolean;
}

export type Style = 'bold' | 'dim' | 'red';

/** The only source of escape sequences: all other text has passed `printable`. */
export const styled = (text: string, style: Style | undefined, { isTerminal }: Screen): string =>
  isTerminal && style && text !== '' ? ux.colorize(style, text) : text;

export const oneLine = (text: string): string => printable(text).replace(/\s+/g, ' ').trim();

/** Latin and Cyrillic, nearly every cell, take one column a letter and need no measuring. */
const NARROW = /^[ -~\u00A1-\u024F\u0400-\u0482\u048A-\u04FF]*$/;

export const widthOf = (text: string): number =>
  NARROW.test(text) ? text.length : stringWidth(text);

export const spaces = (count: number): string => ' '.repeat(Math.max(count, 0));

export function cut(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  if (NARROW.test(text)) return clip(text, width - 1);
  const options = { hard: true, wordWrap: false, trim: false };
  return `${wrapAnsi(clip(text, width * 8), width - 1, options).split('\n', 1)[0] ?? ''}…`;
}

/** A broken line goes on behind its bar, or else under its indent and `hang`. */
export function wrappedLine(line: string, width: number | undefined, hang = ''): string[] {
  if (width === undefined || widthOf(line) <= width) return [line];
  const [lead = ''] = /^ *(?:│ )?/.exec(line) ?? [];
  const first = lead.slice(-Math.floor(width / 2));
  const others = lead.includes('│') ? first : first + hang;
  return wrapAnsi(line.slice(lead.length), Math.max(width - others.length, 2), { hard: true })
    .split('\n')
    .map((part, at) => (at === 0 ? first : others) + part);
}

/** Any text as lines that are fit for a terminal. */
export function wrapped(text: string, width: number | undefined): string[] {
  const lines = printable(text.replaceAll('\r\n', '\n')).replaceAll('\t', '  ').split('\n');
  return lines.flatMap((line) => wrappedLine(line, width));
}

/** Lines that are drawn two columns in. */
export function indented(screen: Screen, draw: (inner: Screen) => string[]): string[] {
  const width = screen.width === undefined ? undefined : screen.width - 2;
  return draw({ ...screen, width }).map((line) => (line === '' ? '' : `  ${line}`));
}
