import { createHash } from 'node:crypto';
import * as z from 'zod';
import { POSTPONED, type Person } from '../../../../domain/ports/person.js';
import { personBehind, replyShape, type Elicit, type Form } from '../elicitation.js';

/** What one round of a call hands to the next. */
export const carriedShape = z.object({
  /** The key of the question that is open. */
  asked: z.string(),
  /** The preview that the person was asked about. The next round plans as of its time. */
  previewId: z.string().optional(),
  /** The replies to earlier questions, by key. */
  replies: z.record(z.string(), replyShape.nullable()),
});
export type Carried = z.infer<typeof carriedShape>;

interface Question {
  key: string;
  form: Form;
  previewId: string | undefined;
}

export function questionKey(form: Form, previewId: string | undefined): string {
  const digest = createHash('sha256').update(JSON.stringify([form, previewId]));
  return `${previewId === undefined ? 'choice' : 'approval'}-${digest.digest('base64url').slice(0, 22)}`;
}

/**
 * One run of a call. The server cannot wait for an answer: it ends the run at the first question
 * that has none, and the host repeats the call with the reply.
 */
export class Round {
  /** Set only while nothing has been written. */
  open: Question | undefined;
  readonly person: Person;
  private readonly replies: Carried['replies'];
  /** Anything but a yes stands, even if the change reads otherwise by now. */
  private readonly refusal: Carried['replies'][string] | undefined;
  private isWriting = false;

  constructor(carried: Carried | undefined, responses: Record<string, unknown> = {}) {
    this.replies = { ...carried?.replies };
    if (carried && carried.asked in responses)
      this.replies[carried.asked] = replyShape.safeParse(responses[carried.asked]).data ?? null;
    const last = carried?.asked.startsWith('approval') ? this.replies[carried.asked] : undefined;
    this.refusal =
      last?.action === 'accept' && (last.content?.approve || last.content?.show_all)
        ? undefined
        : last;
    this.person = {
      ...personBehind(this.elicit),
      earlier: personBehind(this.recall),
      beforeWrite: () => this.beginWriting(),
    };
  }

  /** An approval is left behind, so that it counts in one round alone. */
  next({ key, previewId }: Question): Carried {
    const choices = Object.entries(this.replies).filter(
      ([one, reply]) => one.startsWith('choice') || reply?.content?.show_all,
    );
    return { asked: key, previewId, replies: Object.fromEntries(choices) };
  }

  private replyTo(
    key: string,
    previewId: string | undefined,
  ): Carried['replies'][string] | undefined {
    if (key in this.replies) return this.replies[key];
    return previewId === undefined ? undefined : this.refusal;
  }

  private readonly recall: Elicit = async (form, { previewId }) => {
    const reply = this.replyTo(questionKey(form, previewId), previewId);
    if (reply === undefined) throw POSTPONED;
    return reply;
  };

  private readonly elicit: Elicit = async (form, { previewId }) => {
    const key = questionKey(form, previewId);
    const reply = this.replyTo(key, previewId);
    if (reply !== undefined) return reply;
    if (this.isWriting) throw new Error('a repeat of the call would repeat its writes');
    this.open ??= { key, form, previewId };
    throw POSTPONED;
  };

  /** An import goes on past a row whose name is ambiguous, and must not while that is being asked. */
  private beginWriting(): void {
    if (this.open) throw POSTPONED;
    this.isWriting = true;
  }
}
