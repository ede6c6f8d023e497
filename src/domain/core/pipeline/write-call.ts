import { stringify } from 'safe-stable-stringify';
import * as z from 'zod';
import { unlessRefused } from '../../base/errors.js';
import { omitKeys, type JsonObject } from '../../base/json.js';
import { digestOf } from '../../base/text/digest.js';
import { acceptedSpecs } from '../call/argument-specs.js';
import { jsonValue } from '../call/argument-types.js';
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

/** A default that is spelt out, or a filter in another shape, makes no other call. */
function meaningOf({ operation, args }: WriteCall): JsonObject {
  const asUsual = acceptedSpecs(operation).filter((spec) => args[spec.name] === spec.default);
  const given = omitKeys(
    args,
    asUsual.map(({ name }) => name),
  );
  const filters = operation.input.filters_json;
  const read =
    filters && z.array(jsonValue).safeParse(z.safeParse(filters, args.filters_json).data).data;
  return read ? { ...given, filters_json: read } : given;
}

export async function tracked(call: WriteCall): Promise<TrackedCall> {
  const ledger = await Ledger.of(call.context);
  const digest = await digestOf(stringify([ledger.caller, call.operation.name, meaningOf(call)]));
  return { ...call, ledger, digest };
}

/** The arguments name a file only by its path. This changes when the file does. */
export async function stateOfFiles({ context, args }: WriteCall): Promise<string | undefined> {
  const paths = [args.file_path, args.plan_file].flat().filter((path) => typeof path === 'string');
  const files = await Promise.all(paths.map((path) => unlessRefused(context.disk.open(path))));
  return paths.length === 0
    ? undefined
    : files.map((file) => `${file?.size} ${file?.savedAt}`).join();
}
