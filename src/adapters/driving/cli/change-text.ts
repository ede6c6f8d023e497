import { ux } from '@oclif/core';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import {
  presentationText,
  type Style,
} from '../../../domain/core/presentation/presentation-text.js';
import type { Presentation } from '../../../domain/ports/presentation.js';

const COLOURS: Record<Style, string> = {
  heading: 'bold',
  removed: 'red',
  added: 'green',
  warning: 'yellow',
};

/** A broken line goes on further in, or behind its bar, so that it cannot pass for another field. */
function wrapped(line: string, width: number): string[] {
  if (stringWidth(line) <= width) return [line];
  const [start = ''] = /^ *(?:│ )?/.exec(line) ?? [];
  const hanging = start.includes('│') ? start : `${start}    `;
  return wrapAnsi(line.slice(start.length), Math.max(width - hanging.length, 10), { hard: true })
    .split('\n')
    .map((part, at) => (at === 0 ? start : hanging) + part);
}

export function changeText(
  presentation: Presentation,
  { isTTY, columns }: NodeJS.WriteStream,
): string {
  const width = isTTY && columns > 0 ? columns : Infinity;
  const text = presentationText(presentation, (style, part) => ux.colorize(COLOURS[style], part));
  return `${text
    .split('\n')
    .flatMap((line) => wrapped(line, width))
    .join('\n')}\n`;
}
