import {
  createRequestStateCodec,
  type RequestStateCodec,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { createHmac, randomBytes, randomUUID } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';
import * as z from 'zod';
import { messageOf, SuppaError } from '../../../../domain/base/errors.js';
import { unanswered } from '../../../../domain/core/policy/approval.js';
import type { SharedValues } from '../../../../domain/ports/team-store.js';
import type { ToolCall } from '../call-tool.js';
import { silenceFor } from '../elicitation.js';
import type { McpServerParts } from '../mcp-server.js';
import { carriedShape, type Carried } from './round.js';

/** A spent state is remembered for this much longer than it lives, as replicas' clocks differ. */
const SKEW_SECONDS = 60;

const AT_THIS_MACHINE = { id: '', secret: randomBytes(32).toString('base64') };

const stateShape = carriedShape.extend({ version: z.literal(1), id: z.string() });

const spentUntil = new Map<string, number>();

/** Not a cache of a fixed size: a state that was pushed out could be spent again. */
const IN_MEMORY: Pick<SharedValues, 'add'> = {
  async add(key, _value, seconds) {
    for (const [old, until] of spentUntil) {
      if (until > Date.now()) break;
      spentUntil.delete(old);
    }
    if (spentUntil.has(key)) return false;
    spentUntil.set(key, Date.now() + seconds * 1000);
    return true;
  },
};

/** The `requestState` of one caller's one call. Each is signed, expires, and is good for one use. */
export class RequestStates {
  constructor(
    private readonly parts: McpServerParts,
    private readonly call: ToolCall,
  ) {}

  issue(carried: Carried): Promise<string> {
    return this.codec().mint({ version: 1, id: randomUUID(), ...carried });
  }

  async spend(state: string, context: ServerContext): Promise<Carried> {
    const { caller, answerSeconds } = this.parts;
    const verified = await this.codec()
      .verify(state, context)
      .catch((error: unknown) => {
        throw unanswered(
          messageOf(error) === 'expired'
            ? silenceFor(answerSeconds).message
            : 'the host replied to a question that this server did not ask this caller about this call',
        );
      });
    const { id, asked, previewId, replies } = stateShape.parse(verified);
    const seconds = Math.ceil(answerSeconds) + SKEW_SECONDS;
    if (await (caller?.shared ?? IN_MEMORY).add(`spent-state:${id}`, '1', seconds))
      return { asked, previewId, replies };
    throw new SuppaError(
      'not_approved',
      'The host sent a reply that was already used, so this call wrote nothing. The first one may have.',
      'Check with a read before calling again.',
    );
  }

  /** The key is made from whose state it is and for what, so it fits no other caller or call. */
  private codec(): RequestStateCodec {
    const { id, secret } = this.parts.caller ?? AT_THIS_MACHINE;
    const purpose = stringify(['request state', id, this.call.name, this.call.arguments ?? {}]);
    return createRequestStateCodec({
      key: createHmac('sha256', secret).update(purpose).digest(),
      ttlSeconds: this.parts.answerSeconds,
    });
  }
}
