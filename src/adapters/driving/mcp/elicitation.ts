import * as z from 'zod';
import type { Person } from '../../../domain/ports/person.js';

type Property =
  { type: 'boolean'; title: string } | { type: 'string'; title: string; enum: string[] };

export type Form = {
  mode: 'form';
  message: string;
  requestedSchema: { type: 'object'; properties: Record<string, Property>; required: string[] };
};

/** Gives the host's reply to a form. `previewId` comes with a request for approval. */
export type Elicit = (
  form: Form,
  about: { signal: AbortSignal | undefined; previewId?: string | undefined },
) => Promise<unknown>;

/** All that is read of a reply. */
export const replyShape = z.object({
  action: z.enum(['accept', 'decline', 'cancel']),
  content: z
    .object({
      approve: z.boolean().optional(),
      show_all: z.boolean().optional(),
      choice: z.string().max(1000).optional(),
    })
    .nullish(),
});

export const silenceFor = (seconds: number): Error =>
  new Error(`the host sent none within ${seconds} seconds (SUPPA_CONFIRM_TIMEOUT)`);

export const hostFailure = (message: string): Error =>
  new Error(`the host failed to ask them (${message})`);

const formOf = (message: string, name: string, property: Property): Form => ({
  mode: 'form',
  message,
  requestedSchema: { type: 'object', properties: { [name]: property }, required: [name] },
});

const SHOW_ALL: Property = { type: 'boolean', title: 'Show all rows first' };

function verdictIn(given: unknown): boolean | 'show all' {
  const reply = replyShape.safeParse(given).data;
  if (reply?.action === 'decline') return false;
  // Hosts also send this when they have no way to show the form.
  if (reply?.action === 'cancel') throw new Error('the question was dismissed, or never shown');
  if (reply?.content?.show_all) return 'show all';
  if (reply?.content?.approve === undefined) throw new Error("the host's reply has no yes or no");
  return reply.content.approve;
}

/** The person behind a host that supports elicitation. */
export function personBehind(elicit: Elicit): Person {
  return {
    async approve(preview, signal, change) {
      // A form with no field would do, but some hosts accept such a form unasked.
      const form = formOf(preview, 'approve', { type: 'boolean', title: 'Apply this change' });
      if (change?.offersAll) form.requestedSchema.properties.show_all = SHOW_ALL;
      return verdictIn(await elicit(form, { signal, previewId: change?.previewId }));
    },
    async choose(question, options, signal) {
      const form = formOf(question, 'choice', { type: 'string', title: 'Record', enum: options });
      const { action, content } = replyShape.parse(await elicit(form, { signal }));
      const at = options.findIndex((option) => action === 'accept' && option === content?.choice);
      return at === -1 ? undefined : at;
    },
  };
}
