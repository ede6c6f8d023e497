import type { Presentation } from './presentation.js';

/** Whoever sits at the host or the terminal. An agent can neither answer for them nor see this. */
export interface Person {
  /** True for a plain yes alone. `preview` is the change's presentation as text. */
  approve(
    preview: string,
    signal: AbortSignal | undefined,
    change?: { presentation: Presentation; previewId: string },
  ): Promise<boolean>;
  /** The place of the chosen option, or nothing if none was chosen. */
  choose(
    question: string,
    options: string[],
    signal: AbortSignal | undefined,
  ): Promise<number | undefined>;
}
