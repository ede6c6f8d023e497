import { textAt } from '../../../../domain/base/json.js';
import type { CardFacts } from '../card-facts.js';
import type { Call, Host } from './host.js';
import type { Reply } from './reply.js';

const MOST_TOLD_CHARS = 2000;

type Preview = Extract<CardFacts, { kind: 'preview' }>;

/** Where a change stands on the card. */
export interface Step {
  status: 'previewed' | 'refreshed' | 'applied' | 'stale' | 'notApproved' | 'failed' | 'unknown';
  /** The call that previews it. */
  call?: Call;
  preview?: Preview;
  /** The server's latest word on it. */
  reply?: Reply;
  /** Set on an undo: the applied change that it reverses. */
  undoes?: Step;
}

export function afterReply(step: Omit<Step, 'status'>, reply: Reply): Step {
  const { facts, value } = reply;
  if (facts?.kind === 'preview') return { ...step, status: 'previewed', preview: facts, reply };
  if (facts?.kind === 'applied') return { ...step, status: 'applied', reply };
  const code = textAt(value, 'error', 'code');
  if (code === 'stale_preview') return { ...step, status: 'stale', reply };
  if (code === 'not_approved') return { ...step, status: 'notApproved', reply };
  const isUnknown = code === undefined || code === 'outcome_unknown';
  return { ...step, status: isUnknown ? 'unknown' : 'failed', reply };
}

/** A call that the host refuses or loses becomes a reply that says so. */
function ask(host: Host, call: Call): Promise<Reply> {
  return host.call(call).catch((error: unknown) => {
    const message = error instanceof Error ? error.message : String(error);
    return { text: message, value: { error: { message } }, notes: [], facts: undefined };
  });
}

export async function previewAgain(
  host: Host,
  step: Omit<Step, 'status'>,
  call: Call,
): Promise<Step> {
  const next = afterReply({ ...step, call }, await ask(host, call));
  // A preview writes nothing, so its outcome is never in doubt.
  return next.status === 'unknown' ? { ...next, status: 'failed' } : next;
}

/** A dry run has no id for the server to check, so it is run once more and must read the same. */
async function unlessAsShown(host: Host, step: Step, call: Call): Promise<Step | undefined> {
  const again = await previewAgain(host, step, call);
  if (again.status !== 'previewed') return again;
  const reading = ({ preview, reply }: Step): string =>
    JSON.stringify([preview?.presentation, reply?.text]);
  return reading(again) === reading(step) ? undefined : { ...again, status: 'refreshed' };
}

export async function apply(host: Host, step: Step, call: Call): Promise<Step> {
  const consent = step.preview?.consent ?? {};
  const changed = 'preview_id' in consent ? undefined : await unlessAsShown(host, step, call);
  if (changed) return changed;
  const reply = await ask(host, { ...call, args: { ...call.args, ...consent } });
  const next = afterReply(step, reply);
  const outcome =
    next.status === 'applied'
      ? 'It ran, so do not call it again.'
      : next.status === 'unknown'
        ? 'Its outcome is unknown.'
        : 'It failed.';
  const answer = [reply.text.slice(0, MOST_TOLD_CHARS), ...reply.notes].join(' ');
  host.tellModel(
    `The person pressed Apply on the preview of ${call.route.operation}. ${outcome} Answer: ${answer}`,
  );
  // The dry run's own text stays, to be compared with at the next try.
  return next.status === 'notApproved' ? { ...next, reply: step.reply } : next;
}

/** The call that previews the undoing of an applied change, if it has one. */
export function undoCall({ reply, undoes }: Step): Call | undefined {
  const undo = reply?.facts?.kind === 'applied' && !undoes ? reply.facts.undo : undefined;
  return undo && { route: undo.route, args: { change_id: undo.changeId } };
}
