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

  /** A question on a connection that has `dropped` is given up. */
  elicit(transport: Transport, call: RequestId, dropped: AbortSignal): Elicit {
    const onStream = { relatedRequestId: call };
    return async (params, { signal }) => {
      const id = randomUUID();
      await this.shared.set(this.key('open', id), id, Math.ceil(this.seconds));
      await transport.send({ jsonrpc: '2.0', id, method: 'elicitation/create', params }, onStream);
      const outcome = await this.outcomeOf(id, AbortSignal.any([dropped, signal ?? dropped])).catch(
        (error: unknown) => {
          if (!dropped.aborted && !signal?.aborted) throw error;
          return { error: { message: 'it cancelled the call' } };
        },
      );
      if (outcome && 'result' in outcome) return outcome.result;
      const withdrawal = { method: 'notifications/cancelled', params: { requestId: id } };
      await transport.send({ jsonrpc: '2.0', ...withdrawal }, onStream);
      throw outcome ? hostFailure(outcome.error.message) : silenceFor(this.seconds);
    };
  }

  /** Passes on the reply to a question. Only an open question is settled, and only once. */
  async pass(message: unknown): Promise<void> {
    const id = response.safeParse(message).data?.id;
    if (id === undefined || (await this.shared.get(this.key('open', id))) === undefined) return;
    const outcome = JSON.stringify(outcomeShape.parse(message));
    await this.shared.add(this.key('outcome', id), outcome, Math.ceil(this.seconds));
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

  private key(kind: 'open' | 'outcome', id: RequestId): string {
    const digest = createHash('sha256').update(JSON.stringify([this.session, id]));
    return `question:1:${this.caller}:${kind}:${digest.digest('base64url')}`;
  }
}
