const INTERRUPTED = 130;

/**
 * Ctrl+C cancels the request, so that the answer can still say whether a write went out.
 * A second one ends the process.
 */
export async function untilInterrupted<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abort = (): void =>
    controller.signal.aborted ? process.exit(INTERRUPTED) : controller.abort();
  process.on('SIGINT', abort);
  try {
    return await work(controller.signal);
  } finally {
    process.off('SIGINT', abort);
  }
}
