import { SuppaError, toSuppaError } from '../../base/errors.js';
import { idsIn, type Json } from '../../base/json.js';
import { forAgent, warningOf, type Notice } from '../../base/notices.js';
import { BLOCKS } from '../../platform/entity-names.js';
import type { Row } from '../../ports/records-api.js';
import type { Write } from '../call/plan.js';
import type { StepWatcher } from '../call/step-watcher.js';
import { Recorder } from '../journal/recorder.js';
import { WriteRules } from '../policy/write-rules.js';
import { extend, reachOf, type Reach } from '../previews/reach.js';
import { explainingWrites } from '../read/explain-refusals.js';
import { WrittenValues } from '../trimming/long-values.js';
import { leavingContexts } from '../write/leaving-contexts.js';
import { acceptingUnchanged, unchangedUpdates } from '../write/unchanged-updates.js';
import { Executor, type Writers } from './execute-plan.js';
import type { Rehearsed } from './prepare.js';
import { Replay } from './replay.js';
import {
  forgetSchemas,
  keepToPreview,
  logSteps,
  rememberValues,
  stopWhenCancelled,
} from './step-watchers.js';
import type { WriteCall } from './write-call.js';

/** What a call takes over from a cancelled one, to finish its change. */
export interface Resumed {
  changeId: string | undefined;
  steps: number;
  replay: Replay | undefined;
}

/** A page counts as one thing, however many blocks it has. */
function isBatch({ plan, change }: Rehearsed): boolean {
  const records = change.rows.filter(({ entity, isSchema }) => entity !== BLOCKS && !isSchema);
  return records.length > 1 || (plan.resumable === true && plan.target.id === null);
}

/** A change of a request or two is over about as soon as it could be stopped. */
const FEWEST_TO_STOP = 3;

function changeNotice(id: string, finalBecause: string | undefined): Notice {
  const final = finalBecause === undefined ? '' : ` (it cannot be undone. ${finalBecause})`;
  const data = { change_id: id, can_undo: finalBecause === undefined };
  return forAgent('change', `change_id: ${id}${final}`, data);
}

/** The real run of a plan that was rehearsed. */
export class Application {
  readonly recorder: Recorder;
  /** Set where a repeat could not tell by itself what is left to do. */
  readonly replay: Replay | undefined;
  /** Over MCP a cancelled change stops only if a repeat can finish it. Any other runs to its end. */
  readonly runsToEnd: boolean;
  readonly reach: Reach;

  constructor(
    private readonly call: WriteCall,
    private readonly rehearsal: Rehearsed,
    resumed?: Resumed,
  ) {
    const { context, operation, parts } = call;
    const { plan, change, outlook } = rehearsal;
    const canReplay = change.isPlain && change.values.secrets.size === 0;
    const canStop =
      isBatch(rehearsal) && change.requests >= FEWEST_TO_STOP && (plan.resumable || canReplay);
    const isAgents = context.shell === 'mcp';
    this.runsToEnd = isAgents && !canStop;
    this.replay =
      resumed?.replay ?? (isAgents && canStop && !plan.resumable ? new Replay() : undefined);
    this.reach = reachOf(change);
    const header = {
      time: parts.clock.now().toISOString(),
      operation: operation.name,
      target: plan.target,
      undoes: plan.undoes?.changeIds.join(','),
    };
    this.recorder = new Recorder(context, header, {
      change,
      final: outlook.final,
      resumed,
      isStamped: plan.isStamped === true,
      undoTakes: plan.undoTakes,
    });
  }

  /** `beforeFirstWrite` runs once the checks have let that write pass. */
  async run(beforeFirstWrite?: () => Promise<void>): Promise<Json> {
    const { call, recorder, rehearsal } = this;
    const { context, parts } = call;
    const written = new WrittenValues();
    const watchers = [...this.checks(beforeFirstWrite), ...this.records(), rememberValues(written)];
    const changesNothing = unchangedUpdates(context);
    const known = async (write: Write): Promise<Row[] | undefined> =>
      (await this.replay?.replyTo(write)) ?? ((await changesNothing(write)) ? [] : undefined);
    const executor = new Executor(
      await this.writers(),
      watchers,
      known,
      parts.settings.parallelWrites,
    );
    const result = await executor
      .execute(rehearsal.plan)
      .finally(() => recorder.end())
      .catch((error: unknown) => {
        throw this.withChangeId(toSuppaError(error));
      });
    for (const warning of rehearsal.warnings) context.note(warningOf(warning, context.language));
    if (recorder.changeId !== undefined) {
      context.note(changeNotice(recorder.changeId, recorder.finalBecause));
      call.report.changeId = recorder.changeId;
    }
    return written.markEchoes(result);
  }

  private async writers(): Promise<Writers> {
    const { context } = this.call;
    const api = isBatch(this.rehearsal) ? await this.call.startBatch() : this.call.api;
    const records = acceptingUnchanged(explainingWrites(api.records, context.schemas), context);
    return { ...api, records: leavingContexts(records, context) };
  }

  /** The watchers that may stop a write. */
  private checks(beforeFirstWrite: (() => Promise<void>) | undefined): StepWatcher[] {
    const { context, options, parts, lists, audit, cancellation } = this.call;
    const { plan, change } = this.rehearsal;
    const rules = new WriteRules(parts.settings, lists, plan);
    let begun: Promise<void> | undefined;
    const begin = async (): Promise<void> => {
      if (this.runsToEnd) cancellation.ignore();
      await options.onWriting?.(context.journal && this.recorder.id);
      await beforeFirstWrite?.();
    };
    return [
      stopWhenCancelled(context.signal),
      audit.loggingRefusals({
        intent: (write) => rules.intent(write).then(() => rules.assertFits()),
      }),
      ...(context.isPreviewed ? [keepToPreview(change)] : []),
      { intent: () => options.person?.beforeWrite?.() },
      { intent: () => (begun ??= begin()) },
    ];
  }

  /** The watchers that keep a record of each write. */
  private records(): StepWatcher[] {
    const { context, operation, parts, audit } = this.call;
    return [
      audit,
      this.recorder,
      {
        outcome: ({ entity }, outcome) =>
          extend(this.reach, entity, 'created' in outcome ? idsIn(outcome.created) : []),
      },
      ...(this.replay ? [this.replay] : []),
      logSteps(parts.logger, `${context.tenant.alias} ${operation.name}`),
      forgetSchemas(context.schemas),
    ];
  }

  private withChangeId(error: SuppaError): SuppaError {
    const { changeId, finalBecause } = this.recorder;
    if (changeId === undefined) return error;
    const next = `${error.next} ${changeNotice(changeId, finalBecause).text}`;
    const failure = new SuppaError(error.code, error.message, next, { cause: error });
    return Object.assign(failure, { changeId });
  }
}
