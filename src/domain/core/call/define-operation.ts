import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { invalidArgument } from '../../base/errors.js';
import type { Json, JsonObject } from '../../base/json.js';
import type { Effect, ReadEffect, WriteEffect } from '../settings/effects.js';
import type { Output } from './answer.js';
import type { CallContext } from './call-context.js';
import type { Plan } from './plan.js';
import { STRUCTURE_TOOLSETS } from './toolsets.js';
import type { Card, Need } from './traits.js';

export type Gate = 'confirm' | 'dry_run';

interface Declaration<Name extends string, Shape extends z.ZodRawShape> {
  /** In snake_case. The tool is `suppa_<name>`, and the command has hyphens. */
  name: Name;
  /** What an agent reads to choose the tool. Its first sentence heads the command's help. */
  summary: string;
  toolset: string;
  /** It saves a file or switches something here, so hosts are told that it may overwrite. */
  changesMachine?: boolean | undefined;
  /** It writes structure and not data, so SUPPA_MODE=readwrite leaves it out. Unset: by toolset. */
  structural?: boolean | undefined;
  input: Shape;
  /** Other names that an argument is accepted by, each with its own. They are not listed. */
  aliases?: Record<string, string> | undefined;
  /** The arguments that the command takes without a flag. Unset: the required ones, then `search`. */
  positional?: string[] | undefined;
  /** Other names of the command. They are no tools. */
  commandAliases?: string[] | undefined;
  /** Arguments to show in the command's help. */
  example?: JsonObject | undefined;
  /** Words that people use for this job and that its name and summary lack, for `find_tools`. */
  keywords?: string | undefined;
  /** What it uses of this machine. A server that lacks any of it does not offer the tool. */
  needs?: Need[] | undefined;
  /** What a shared server lists instead, where files travel in the call and its answer. */
  whenShared?: { summary: string; changesMachine?: false } | undefined;
  /** How a host with MCP Apps shows its answer. A preview has a card without this. */
  card?: Card | undefined;
  /** It is listed under SUPPA_TOOLSETS=compact too. */
  alwaysListed?: boolean | undefined;
  /** Whether `undo` can reverse it. Unset: yes, unless it changes the schema. */
  undoable?: boolean | undefined;
}

export type Arguments<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

interface Read<Name extends string, Shape extends z.ZodRawShape, Result> extends Declaration<
  Name,
  Shape
> {
  effect: ReadEffect;
  run: (args: Arguments<Shape>, context: CallContext) => Promise<Result>;
}

interface Write<
  Name extends string,
  Shape extends z.ZodRawShape,
  Result extends Json,
  Gated,
> extends Declaration<Name, Shape> {
  effect: WriteEffect;
  gate?: Gated;
  plan: (args: Arguments<Shape>, context: CallContext) => Promise<Plan<Result>>;
}

export type Outcome<Result> = { result: Result } | { plan: Plan<Result & Json> };

export interface Operation<
  Name extends string = string,
  Shape extends z.ZodRawShape = z.ZodRawShape,
  Result extends Output = Output,
  Gated extends Gate | undefined = Gate | undefined,
> extends Declaration<Name, Shape> {
  effect: Effect;
  structural: boolean;
  gate: Gated;
  /** Checks the arguments, and gives the behaviour with them bound. */
  bind(args: JsonObject): (context: CallContext) => Promise<Outcome<Result>>;
}

export function checkArguments<Shape extends z.ZodRawShape>(
  schema: z.ZodObject<Shape>,
  args: JsonObject,
): Arguments<Shape> {
  const parsed = schema.safeParse(args);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues
    .slice(0, 5)
    .map((issue) => `${toDotPath(issue.path)}: ${issue.message}.`);
  throw invalidArgument(faults.join(' '), 'Correct the arguments and call again.');
}

/** Declares an operation: a read has `run`, which answers; a write has `plan`, which only reads. */
export function defineOperation<
  const Name extends string,
  Shape extends z.ZodRawShape,
  Result extends Output,
>(definition: Read<Name, Shape, Result>): Operation<Name, Shape, Result, undefined>;
export function defineOperation<
  const Name extends string,
  Shape extends z.ZodRawShape,
  Result extends Json,
  Gated extends Gate | undefined = undefined,
>(definition: Write<Name, Shape, Result, Gated>): Operation<Name, Shape, Result, Gated>;
export function defineOperation(
  definition: Read<string, z.ZodRawShape, Output> | Write<string, z.ZodRawShape, Json, Gate>,
): Operation {
  const { toolset, input } = definition;
  let schema: z.ZodObject | undefined;
  return {
    ...definition,
    structural: definition.structural ?? STRUCTURE_TOOLSETS.includes(toolset),
    gate: 'plan' in definition ? definition.gate : undefined,
    bind(given) {
      // Made at the first call, so that loading the catalogue stays cheap.
      const args = checkArguments((schema ??= z.object(input)), given);
      return async (context) =>
        'plan' in definition
          ? { plan: await definition.plan(args, context) }
          : { result: await definition.run(args, context) };
    },
  };
}
