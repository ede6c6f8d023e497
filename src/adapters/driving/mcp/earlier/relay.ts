import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { RequestId } from '@modelcontextprotocol/sdk/types.js';
import { createHash, randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import * as z from 'zod';
import { clip } from '../../../../domain/base/text/quote.js';
import type { SharedValues } from '../../../../domain/ports/team-store.js';
import { hostFailure, replyShape, silenceFor, type Elicit } from '../elicitation.js';

/** A host that cannot ask says so at once, and a person takes seconds. */
const FIRST_PAUSE_MS = 20;
const LONGEST_PAUSE_MS = 250;

const outcomeShape = z.union([
  z.object({ error: z.object({ message: z.string().transform((text) => clip(text, 120)) }) }),
  z.object({ result: replyShape.nullable().catch(null) }),
]);
type Outcome = z.infer<typeof outcomeShape>;

const response = z.object({ id: z.uuid(), method: z.never().optional() });
const cancellation = z.object({
  method: z.literal('notifications/cancelled'),
  params: z.object({ requestId: z.string().or(z.number()) }),
});

/**
 * A question goes out on its call's own stream, but the reply is a new request, which any replica
 * may get. That replica leaves it in the shared values for the one that waits.
 */
export class Relay {
  constructor(
    private readonly shared: SharedValues,
    private readonly caller: string,
    private readonly session: string,
    private readonly seconds: number,
  ) {}

  elicit(transport: Transport, call: RequestId): Elicit {
    const onStream = { relatedRequestId: call };
    return async (params, { signal }) => {
      const id = randomUUID();
      await Promise.all([this.keep('open', id, id), this.keep('call', call, id)]);
      await transport.send({ jsonrpc: '2.0', id, method: 'elicitation/create', params }, onStream);
      const outcome = await this.outcomeOf(id, signal);
      if (outcome && 'result' in outcome) return outcome.result;
      const withdrawal = { method: 'notifications/cancelled', params: { requestId: id } };
      await transport.send({ jsonrpc: '2.0', ...withdrawal }, onStream);
      throw outcome ? hostFailure(outcome.error.message) : silenceFor(this.seconds);
    };
  }

  /** Passes on a message that settles a question: its reply, or the cancellation of its call. */
  async pass(message: unknown): Promise<void> {
    const replyTo = response.safeParse(message).data?.id;
    const cancelled = cancellation.safeParse(message).data?.params.requestId;
    if (replyTo !== undefined)
      await this.settle(this.key('open', replyTo), outcomeShape.parse(message));
    else if (cancelled !== undefined)
      await this.settle(this.key('call', cancelled), {
        error: { message: 'it cancelled the call' },
      });
  }

  /** Only an open question is settled, and only once. */
  private async settle(pointer: string, outcome: Outcome): Promise<void> {
    const id = await this.shared.get(pointer);
    if (id !== undefined)
      await this.shared.add(
        this.key('outcome', id),
        JSON.stringify(outcome),
        Math.ceil(this.seconds),
      );
  }

  private async outcomeOf(
    id: string,
    signal: AbortSignal | undefined,
  ): Promise<Outcome | undefined> {
    const deadline = performance.now() + this.seconds * 1000;
    for (let pause = FIRST_PAUSE_MS; performance.now() < deadline; pause *= 2) {
      await setTimeout(Math.min(pause, LONGEST_PAUSE_MS), undefined, { signal });
      const stored = await this.shared.get(this.key('outcome', id));
      if (stored !== undefined) return outcomeShape.parse(JSON.parse(stored));
    }
    return undefined;
  }

  private keep(kind: 'open' | 'call', id: RequestId, value: string): Promise<void> {
    return this.shared.set(this.key(kind, id), value, Math.ceil(this.seconds));
  }

  /** The host chooses a call's id, so its length is not ours to trust. */
  private key(kind: 'open' | 'call' | 'outcome', id: RequestId): string {
    const digest = createHash('sha256').update(JSON.stringify([this.session, id]));
    return `question:1:${this.caller}:${kind}:${digest.digest('base64url')}`;
  }
}
