import { SuppaError, toSuppaError } from '../../../base/errors.js';
import { listSome } from '../../../base/text/quote.js';
import { changeText, type Change } from './change.js';

type Remaining = { judged: { change: Change }[]; accepted: Change[] };

const MOST_LISTED = 100;

const listed = (texts: string[]): string => listSome(texts, MOST_LISTED) || 'none';

function progressText(planned: string[], { judged, accepted }: Remaining): string {
  const open = new Set(judged.map(({ change }) => changeText(change)));
  const made = planned.filter((text) => !open.has(text));
  // What a half-made change still lacks, such as a new enum's values, is a change of its own now.
  const left = new Set([...planned.filter((text) => open.has(text)), ...accepted.map(changeText)]);
  return `Changes applied: ${listed(made)}. Not applied: ${listed([...left])}.`;
}

/**
 * The failure of a plan, with which of its changes were made. One write may carry several changes
 * and one change may take several writes, so the tenant is compared again to tell.
 */
export async function withProgress(
  thrown: unknown,
  planned: Change[],
  compareAgain: () => Promise<Remaining>,
): Promise<SuppaError> {
  const error = toSuppaError(thrown);
  if (error.code === 'cancelled') return error;
  const progress = await compareAgain().then(
    (remaining) => progressText(planned.map(changeText), remaining),
    () =>
      'The tenant could not be read to tell which changes were applied. A dry run shows what is left.',
  );
  const message = `${error.message.replace(/(?<![.!?])$/, '.')} ${progress}`;
  return new SuppaError(error.code, message, error.next, { cause: error });
}
