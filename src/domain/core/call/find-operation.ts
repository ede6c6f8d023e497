import { SuppaError } from '../../base/errors.js';
import { omitKeys, textAt, type JsonObject } from '../../base/json.js';
import { nearestHint } from '../../base/text/nearest.js';
import { quote } from '../../base/text/quote.js';
import { acceptedSpecs, pipelineArguments } from './argument-specs.js';
import type { Operation } from './define-operation.js';
import { readArguments } from './read-arguments.js';

/** Gives operations among which is the one of this name. If there is none, it gives them all. */
export type Catalogue = (name: string) => Promise<readonly Operation[]>;

export async function findOperation(catalogue: Catalogue, name: string): Promise<Operation> {
  const operations = await catalogue(name);
  const operation = operations.find((candidate) => candidate.name === name);
  if (operation) return operation;
  const names = operations.map((candidate) => candidate.name);
  throw new SuppaError(
    'unknown_operation',
    `There is no operation ${quote(name)}.${nearestHint(name, names)}`,
    'List the tools, or run `suppa help`.',
  );
}

export interface BoundCall {
  /** The operation's own arguments. */
  args: JsonObject;
  /** Those, and the pipeline's. */
  consent: JsonObject;
  tenant: string | undefined;
  behave: ReturnType<Operation['bind']>;
}

export function bindCall(operation: Operation, given: Record<string, unknown>): BoundCall {
  const consent = readArguments(given, acceptedSpecs(operation));
  const taken = Object.keys(pipelineArguments(operation));
  const args = omitKeys(consent, taken);
  const tenant = taken.includes('tenant') ? textAt(consent, 'tenant') : undefined;
  return { args, consent, tenant, behave: operation.bind(args) };
}
