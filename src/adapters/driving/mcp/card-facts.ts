import type { JsonObject } from '../../../domain/base/json.js';
import type { Presentation } from '../../../domain/ports/presentation.js';

/** The key of `CardFacts` in the `_meta` of a tool's result, which a host keeps from the model. */
export const FACTS_KEY = 'me.suppa/card';

/** The tool by which an operation is called. A runner takes the arguments in `arguments_json`. */
export type Route = { operation: string; tool: string; isRunner: boolean };

/** SUPPA_LANG and SUPPA_TZ. */
export type Reader = { language: string; timeZone: string };

export type Shown =
  | { kind: 'tasks' | 'chart'; route: Route; hasMore: boolean }
  /** `consent` is what the same call needs beside its arguments, to apply just this. */
  | { kind: 'preview'; route: Route; presentation?: Presentation; consent?: JsonObject }
  | { kind: 'applied'; isComplete: boolean; undo?: { route: Route; changeId: string } }
  | { kind: 'failure' }
  | { kind: 'nothing' };

/** What the card needs beyond the agent's text. A host may keep it for as long as a conversation. */
export type CardFacts = Reader & Shown & { version: 1 };
