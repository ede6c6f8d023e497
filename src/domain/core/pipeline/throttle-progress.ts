import type { Progress } from '../call/call-context.js';

const EVERY_MS = 100;

/** A stream reports every chunk, which is far more than a host or a terminal can use. */
export function throttleProgress(
  report?: (progress: Progress) => void,
): (progress: Progress) => void {
  let last = { at: 0, done: -1 };
  return (progress) => {
    const isDue = Date.now() - last.at >= EVERY_MS || progress.done === progress.total;
    // MCP wants the number to grow, and a repeated request would count from zero again.
    if (!isDue || progress.done <= last.done) return;
    last = { at: Date.now(), done: progress.done };
    report?.(progress);
  };
}
