import pLimit from 'p-limit';
import { SuppaError } from '../../base/errors.js';
import { clip } from '../../base/text/quote.js';
import type { Person } from '../../ports/person.js';

/** An agent that took this for a refusal would tell the person that they had said no. */
export function unanswered(why: string): SuppaError {
  return new SuppaError(
    'not_approved',
    `No answer came from the person: ${clip(why, 200).replace(/\.$/, '')}. Nothing was written.`,
    'Tell them that the change needs their approval, and call again when they are ready.',
  );
}

const MOST_OPTIONS = 30;

/** Puts each question to the person once in a call, and remembers what they chose. */
export class Choices {
  private readonly answers = new Map<string, number | undefined>();
  /** Look-ups run side by side, but a person answers one thing at a time. */
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly person: Person | undefined,
    private readonly signal: AbortSignal | undefined,
  ) {}

  ask(question: string, options: string[]): Promise<number | undefined> {
    return this.inTurn(async () => {
      const key = JSON.stringify([question, options]);
      if (!this.answers.has(key) && this.person && options.length <= MOST_OPTIONS) {
        this.answers.set(
          key,
          await this.person.choose(question, options, this.signal).catch(() => undefined),
        );
      }
      return this.answers.get(key);
    });
  }
}
