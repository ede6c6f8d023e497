import { SuppaError } from '../base/errors.js';
import type { Presentation } from './presentation.js';

/** Ends a call whose question is answered by repeating the call. It is no attempt to write. */
export const POSTPONED = new SuppaError(
  'not_approved',
  'The person has yet to answer. Nothing was written.',
  'Repeat the call with their answer.',
);

/** Whoever sits at the host or the terminal. An agent can neither answer for them nor see this. */
export interface Person {
  /**
   * True for a plain yes alone, and fails if no answer came. `preview` is the change's presentation
   * as text. With `offersAll` it has only a sample of the rows, and the person may ask for all.
   */
  approve(
    preview: string,
    signal: AbortSignal | undefined,
    change?: { presentation: Presentation; previewId: string; offersAll: boolean },
  ): Promise<boolean | 'show all'>;
  /** The place of the chosen option, or nothing if none was chosen. */
  choose(
    question: string,
    options: string[],
    signal: AbortSignal | undefined,
  ): Promise<number | undefined>;
  /** Gives only what the person has said already, and else fails with `POSTPONED`. */
  earlier?: Person;
  /** Called before each write, which it may stop. From then on the call cannot be repeated. */
  beforeWrite?(): void;
}
