import pLimit from 'p-limit';
import { hasCode, messageOf, SuppaError } from '../../base/errors.js';
import { clip } from '../../base/text/quote.js';
import type { Person } from '../../ports/person.js';
import type { StepWatcher } from '../call/step-watcher.js';

/** An agent that took this for a refusal would tell the person that they had said no. */
export function unanswered(why: string): SuppaError {
  return new SuppaError(
    'not_approved',
    `No answer came from the person: ${clip(why, 200).replace(/\.$/, '')}. Nothing was written.`,
    'Tell them that the change needs their approval, and call again when they are ready.',
  );
}

/** Asks before a plan's first write, and lets the others follow. */
export function approval(
  person: Person | undefined,
  ask: { question: Parameters<Person['approve']>; assertUnchanged: () => Promise<void> },
): StepWatcher {
  async function obtain(): Promise<void> {
    if (!person) {
      throw new SuppaError(
        'refused_by_policy',
        'SUPPA_CONFIRM=person needs a person to approve each write, and none can be asked here.',
        'Use a host that supports MCP elicitation, or run the command on a terminal.',
      );
    }
    const isApproved = await person.approve(...ask.question).catch((error: unknown) => {
      throw hasCode(error, 'not_approved') ? error : unanswered(messageOf(error));
    });
    if (!isApproved) {
      throw new SuppaError(
        'not_approved',
        'The person did not approve this change. Nothing was written.',
        'Ask what they want instead. Do not repeat the call unasked.',
      );
    }
    // A person may take minutes, in which somebody else can change the record.
    await ask.assertUnchanged();
  }
  let approved: Promise<void> | undefined;
  return { intent: () => (approved ??= obtain()) };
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

  /** Sorted, since a repeat of the call may come upon its questions in another order. */
  get made(): [string, number | undefined][] {
    return [...this.answers].sort(([a], [b]) => (a < b ? -1 : 1));
  }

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
