import { stringify } from 'safe-stable-stringify';
import type { JsonObject } from '../../base/json.js';
import { digestOf } from '../../base/text/digest.js';
import type { Operation } from '../call/define-operation.js';
import type { Plan } from '../call/plan.js';
import type { Audit } from '../policy/audit.js';
import { Ledger } from '../previews/ledger.js';
import type { Cancellation } from './cancellation.js';
import type { CallOptions, CallParts, OpenCall } from './open-call.js';

/** One call of an operation that writes, on its way through the gate. */
export interface WriteCall extends OpenCall {
  operation: Operation;
  /** The operation's own arguments. */
  args: JsonObject;
  /** The gate's arguments. */
  consent: JsonObject;
  options: CallOptions;
  parts: CallParts;
  audit: Audit;
  cancellation: Cancellation;
  /** Plans from what the tenant holds now. */
  plan: () => Promise<Plan>;
}

/** A call that is shown, or that an agent may repeat, is known by its digest in the caller's ledger. */
export interface TrackedCall extends WriteCall {
  ledger: Ledger;
  digest: string;
}

export async function tracked(call: WriteCall): Promise<TrackedCall> {
  const ledger = await Ledger.of(call.context);
  const digest = await digestOf(stringify([ledger.caller, call.operation.name, call.args]));
  return { ...call, ledger, digest };
}
