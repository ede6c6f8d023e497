import type { Progress } from '../../../domain/core/call/call-context.js';
import type { Io } from './io.js';
import { printable } from './printable.js';

const WIDTH = 24;
const CLEAR_LINE = '\r\u001B[2K';

export function drawProgress({ stderr }: Io, { done, total, message }: Progress): void {
  if (!stderr.isTTY) return;
  const share = total ? Math.min(done / total, 1) : undefined;
  const bar =
    share === undefined
      ? String(done)
      : `${'█'.repeat(Math.round(share * WIDTH)).padEnd(WIDTH, '░')} ${Math.floor(share * 100)}%`;
  const line = `${bar} ${printable(message).replace(/\s/g, ' ')}`;
  stderr.write(CLEAR_LINE + line.slice(0, (stderr.columns || 80) - 1));
}

export function clearProgress({ stderr }: Io): void {
  if (stderr.isTTY) stderr.write(CLEAR_LINE);
}
