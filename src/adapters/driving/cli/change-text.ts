import { ux } from '@oclif/core';
import {
  presentationText,
  type Style,
} from '../../../domain/core/presentation/presentation-text.js';
import type { Presentation } from '../../../domain/ports/presentation.js';
import { wrappedLine } from './readable/screen.js';

const COLOURS: Record<Style, string> = {
  heading: 'bold',
  removed: 'red',
  added: 'green',
  warning: 'yellow',
};

/** A broken line goes on further in, so that it cannot pass for another field. */
const HANG = '    ';

export function changeText(
  presentation: Presentation,
  { isTTY, columns }: NodeJS.WriteStream,
): string {
  const width = isTTY && columns > 0 ? columns : undefined;
  const text = presentationText(presentation, (style, part) => ux.colorize(COLOURS[style], part));
  return `${text
    .split('\n')
    .flatMap((line) => wrappedLine(line, width, HANG))
    .join('\n')}\n`;
}
