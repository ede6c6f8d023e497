import { objectOr, textAt, valueAt } from '../../../../domain/base/json.js';
import type { Section } from '../../../../domain/ports/presentation.js';
import type { CardFacts, Route } from '../card-facts.js';
import type { Call, Host } from './host.js';
import type { Reply } from './reply.js';

const MOST_TOLD_CHARS = 2000;

type ChangeFacts = Extract<CardFacts, { kind: 'preview' | 'applied' }>;

/** Where a change stands on the card. */
export interface Step {
  status:
    | 'previewed'
    | 'empty'
    | 'applied'
    | 'undone'
    | 'running'
    | 'expired'
    | 'stale'
    | 'notApproved'
    | 'failed'
    | 'unknown';
  /** Only a part of it was applied, or undone. */
  isPartial?: boolean | undefined;
  /** The call that previews it. */
  call?: Call | undefined;
  /** What is drawn of it, and what applies it. */
  shown?: ChangeFacts | undefined;
  /** The server's latest word on it. */
  reply?: Reply | undefined;
  /** The call that previews its undoing. */
  undo?: Call | undefined;
  /** Set on an undo: the applied change that it reverses. */
  undoes?: Step | undefined;
}

const undoCall = (route: Route, change_id: string): Call => ({ route, args: { change_id } });

function previewStatus({ consent }: Extract<ChangeFacts, { kind: 'preview' }>): Step['status'] {
  if (!consent) return 'empty';
  // Without an id nothing would hold the server to what is shown.
  return 'preview_id' in consent ? 'previewed' : 'expired';
}

export function afterReply({ call, shown, undoes }: Omit<Step, 'status'>, reply: Reply): Step {
  const { facts, value } = reply;
  const step = { call, shown, undoes, reply };
  if (facts?.kind === 'preview') return { ...step, status: previewStatus(facts), shown: facts };
  if (facts?.kind === 'applied') {
    const undo =
      facts.undo && !undoes ? undoCall(facts.undo.route, facts.undo.changeId) : undefined;
    const status = undoes ? 'undone' : 'applied';
    return { ...step, status, isPartial: !facts.isComplete, shown: shown ?? facts, undo };
  }
  const code = textAt(value, 'error', 'code');
  if (code === 'stale_preview') return { ...step, status: 'stale' };
  if (code === 'not_approved') return { ...step, status: 'notApproved' };
  const isUnknown = code === undefined || code === 'outcome_unknown';
  return { ...step, status: isUnknown ? 'unknown' : 'failed' };
}

/** A call that the host refuses or loses becomes a reply that says so. */
function ask(host: Host, call: Call): Promise<Reply> {
  return host.call(call).catch((error: unknown) => {
    const message = error instanceof Error ? error.message : String(error);
    return { text: message, value: { error: { message } }, notes: '', facts: undefined };
  });
}

const lookUpCall = ({ shown }: Step, offset = 0): Call | undefined =>
  shown?.lookUp && {
    route: shown.lookUp.route,
    args: { preview_id: shown.lookUp.previewId, offset },
  };

/** A card remembers nothing, so it asks what has become of its change. With no answer it stays as it is. */
export async function withState(host: Host, step: Step): Promise<Step> {
  const call = lookUpCall(step);
  const { facts, value } = call ? await ask(host, call) : { facts: undefined, value: null };
  if (facts?.kind !== 'standing') return step;
  const { state, running, partly, can_undo, change_id } = objectOr(value);
  if (state === 'expired' && step.status === 'previewed') return { ...step, status: 'expired' };
  if (state !== 'applied' && state !== 'undone') return step;
  const { undoRoute } = facts;
  const canUndo = can_undo === true && undoRoute && typeof change_id === 'string' && !step.undoes;
  return {
    ...step,
    status: running ? 'running' : step.undoes ? 'undone' : state,
    isPartial: partly === true || (state === 'applied' && step.isPartial),
    reply: state === 'applied' && step.reply?.facts?.kind === 'applied' ? step.reply : undefined,
    undo: canUndo ? undoCall(undoRoute, change_id) : undefined,
  };
}

/** Every row that the server has kept of the change, a page at a time. */
export async function allRows(host: Host, step: Step): Promise<Section[]> {
  const sections: Section[] = [];
  for (let call = lookUpCall(step); call;) {
    const { facts } = await ask(host, call);
    if (facts?.kind !== 'standing') break;
    sections.push(...(facts.presentation?.sections ?? []));
    call = facts.nextOffset === undefined ? undefined : lookUpCall(step, facts.nextOffset);
  }
  return sections;
}

export async function previewAgain(
  host: Host,
  undoes: Step | undefined,
  call: Call,
): Promise<Step> {
  const next = afterReply({ call, undoes }, await ask(host, call));
  // A preview writes nothing, so its outcome is never in doubt.
  return next.status === 'unknown' ? { ...next, status: 'failed' } : next;
}

export async function apply(host: Host, step: Step, call: Call): Promise<Step> {
  const consent = step.shown?.kind === 'preview' ? step.shown.consent : undefined;
  const reply = await ask(host, { ...call, args: { ...call.args, ...consent } });
  const next = afterReply(step, reply);
  const outcome =
    reply.facts?.kind === 'applied'
      ? 'It ran, so do not call it again.'
      : next.status === 'unknown'
        ? 'Its outcome is unknown.'
        : 'It failed.';
  const answer = `${reply.text.slice(0, MOST_TOLD_CHARS)} ${reply.notes}`;
  host.tellModel(
    `The person pressed Apply on the preview of ${call.route.operation}. ${outcome} Answer: ${answer}`,
  );
  return valueAt(reply.value, 'already_applied') ? withState(host, next) : next;
}
