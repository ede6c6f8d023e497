import { SuppaError, toSuppaError } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import type { Clock } from '../../ports/clock.js';
import type { Presentation } from '../../ports/presentation.js';
import { withParts, type Plan } from '../call/plan.js';
import type { StepWatcher } from '../call/step-watcher.js';
import { connectionOf } from '../journal/change.js';
import { Recorder } from '../journal/recorder.js';
import { whyFinal } from '../journal/undo-outlook.js';
import { approval } from '../policy/approval.js';
import type { Audit } from '../policy/audit.js';
import { WriteRules } from '../policy/write-rules.js';
import { presentationText } from '../presentation/presentation-text.js';
import { explainingWrites } from '../read/explain-refusals.js';
import { WrittenValues } from '../trimming/long-values.js';
import { leavingContexts } from '../write/leaving-contexts.js';
import { acceptingUnchanged } from '../write/unchanged-updates.js';
import {
  assertAsPreviewed,
  holdAtGate,
  previewId,
  proposalOf,
  type GatedCall,
} from './confirm-gate.js';
import { Executor } from './execute-plan.js';
import type { CallOptions, CallParts, OpenCall } from './open-call.js';
import { forgetSchemas, logSteps, rememberValues, stopWhenCancelled } from './step-watchers.js';

export interface WriteCall extends GatedCall, OpenCall {
  options: CallOptions;
  audit: Audit;
  /** Plans again, from what the tenant holds now. */
  replan: () => Promise<Plan>;
}

/** Loaded on demand: it brings an HTML parser, which an agent's own preview does not need. */
async function presentationOf(plan: Plan, call: WriteCall): Promise<Presentation> {
  const { present } = await import('../presentation/present.js');
  return present(plan, await proposalOf(plan, call), call);
}

async function askPerson(plan: Plan, call: WriteCall): Promise<StepWatcher> {
  const { person, signal } = call.options;
  const seen = await previewId(plan, call);
  const presentation = await presentationOf(plan, call);
  return approval(person, {
    question: [presentationText(presentation), signal, { presentation, previewId: seen }],
    async assertUnchanged() {
      // Only now, so that no other call waits while the person thinks.
      await call.claims.enforce();
      await assertAsPreviewed(await call.replan(), call, seen);
    },
  });
}

async function recorderFor(
  { target, undoes }: Plan,
  { context, operation }: WriteCall,
  clock: Clock,
): Promise<Recorder | undefined> {
  const header = {
    time: clock.now().toISOString(),
    tenant: context.tenant.origin,
    operation: operation.name,
    target,
    undoes,
    connection: await connectionOf(context),
  };
  return context.journal && new Recorder(context.journal, context, header, whyFinal(operation));
}

function changeNote({ id, finalBecause }: Recorder): string {
  return `change_id: ${id}${finalBecause === undefined ? '' : ` (it cannot be undone. ${finalBecause})`}`;
}

async function apply(
  plan: Plan,
  call: WriteCall,
  parts: CallParts,
  checks: StepWatcher[],
): Promise<Json> {
  const { context, operation, report } = call;
  const api = plan.batch === undefined ? call.api : await call.startBatch();
  const written = new WrittenValues();
  const recorder = await recorderFor(plan, call, parts.clock);
  const records = acceptingUnchanged(explainingWrites(api.records, context.schemas), context);
  const writers = { ...api, records: leavingContexts(records, context) };
  const watchers = [
    ...(plan.batch === undefined ? [] : [stopWhenCancelled(context.signal)]),
    ...checks.map((check) => call.audit.loggingRefusals(check)),
    { intent: () => call.options.person?.beforeWrite?.() },
    call.audit,
    ...(recorder ? [recorder] : []),
    logSteps(parts.logger, `${context.tenant.alias} ${operation.name}`),
    rememberValues(written),
    forgetSchemas(context.schemas),
  ];
  const result = await new Executor(writers, watchers, parts.settings.parallelWrites)
    .execute(plan)
    .finally(() => recorder?.end())
    .catch((error: unknown) => {
      if (!recorder?.hasEffect) throw error;
      const { code, message, next } = toSuppaError(error);
      throw new SuppaError(code, message, `${next} ${changeNote(recorder)}`, { cause: error });
    });
  plan.warnings?.forEach(context.note);
  if (recorder?.hasEffect) {
    context.note(changeNote(recorder));
    report.changeId = recorder.id;
  }
  return written.markEchoes(result);
}

/** All that can be judged before the first write, so that the policy does not stop a plan halfway. */
async function assertPermitted(
  plan: Plan,
  call: WriteCall,
  { settings }: CallParts,
): Promise<void> {
  for (const part of withParts(plan))
    await new WriteRules(settings, call.lists, part).assertPlan(call.operation);
  // Rules of their own, since they count the rows that they have seen.
  const rehearsal = new WriteRules(settings, call.lists, plan);
  for (const write of plan.foreseen ?? []) await rehearsal.intent(write);
}

/** Takes a plan through the policy and the gate, to a preview or to the tenant. */
export async function settlePlan(plan: Plan, call: WriteCall, parts: CallParts): Promise<Json> {
  const { operation, options, consent } = call;
  const rules = new WriteRules(parts.settings, call.lists, plan);
  await assertPermitted(plan, call, parts);
  const isUndecided =
    operation.gate === 'confirm' && (consent.confirm ?? consent.preview_id) === undefined;
  const asksAtGate = isUndecided && options.asksAtGate === true && options.person !== undefined;
  const held = asksAtGate ? undefined : await holdAtGate(plan, call);
  if (held) {
    if ('confirmation_required' in held) call.context.markIncomplete();
    if (options.presents) call.report.presentation = await presentationOf(plan, call);
    return held;
  }
  const asks = asksAtGate || parts.settings.confirm === 'person';
  return apply(plan, call, parts, asks ? [rules, await askPerson(plan, call)] : [rules]);
}
