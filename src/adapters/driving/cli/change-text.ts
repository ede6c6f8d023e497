import { ux } from '@oclif/core';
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

export const changeText = (presentation: Presentation): string =>
  `${presentationText(presentation, (style, text) => ux.colorize(COLOURS[style], text))}\n`;
