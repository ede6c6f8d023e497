import type { JsonObject } from '../../../domain/base/json.js';
import type { Notice } from '../../../domain/base/notices.js';
import type { Legend, Presentation } from '../../../domain/ports/presentation.js';

/** The key of `CardFacts` in the `_meta` of a tool's result, which a host keeps from the model. */
export const FACTS_KEY = 'me.suppa/card';

/** The tool by which an operation is called. A runner takes the arguments in `arguments_json`. */
export type Route = { operation: string; tool: string; isRunner: boolean };

/** SUPPA_LANG and SUPPA_TZ. */
export type Reader = { language: string; timeZone: string };

/** What the card of a change has, whether it is previewed or applied. */
type Change = {
  presentation?: Presentation | undefined;
  /** How the card asks what has become of it. Missing where the server keeps no previews. */
  lookUp?: { route: Route; previewId: string } | undefined;
};

export type Shown =
  | { kind: 'tasks' | 'chart'; route: Route; hasMore: boolean; legend?: Legend | undefined }
  /** `consent` is what the same call needs beside its arguments, to apply just this. */
  | (Change & { kind: 'preview'; route: Route; consent?: JsonObject | undefined })
  | (Change & {
      kind: 'applied';
      isComplete: boolean;
      undo?: { route: Route; changeId: string } | undefined;
    })
  /** The answer of `get_preview`. */
  | {
      kind: 'standing';
      presentation?: Presentation | undefined;
      nextOffset?: number | undefined;
      undoRoute?: Route | undefined;
    }
  /** The call goes on as a job, and `asking` gets its result. */
  | { kind: 'running'; asking: Route; jobId: string }
  | { kind: 'failure' }
  | { kind: 'nothing' };

/** What the card needs beyond the agent's text. A host may keep it for as long as a conversation. */
export type CardFacts = Reader &
  Shown & {
    version: 1;
    notices: Notice[];
    /** It answers `get_job`, whose arguments are not those of the call that it is about. */
    isJobsAnswer?: boolean | undefined;
  };
