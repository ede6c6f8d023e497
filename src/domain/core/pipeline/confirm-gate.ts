import { stringify } from 'safe-stable-stringify';
import { SuppaError } from '../../base/errors.js';
import { objectOr, type Json, type JsonObject } from '../../base/json.js';
import { digestOf } from '../../base/text/digest.js';
import type { CallContext } from '../call/call-context.js';
import type { Operation } from '../call/define-operation.js';
import { withParts, type Plan } from '../call/plan.js';
import type { DryRun, Preview, Proposal } from '../call/preview.js';
import { undoOutlook } from '../journal/undo-outlook.js';
import type { Choices } from '../policy/approval.js';
import { isWrite, type Policy } from '../settings/policy.js';
import { markArgumentEchoes } from '../trimming/long-values.js';

export interface GatedCall {
  operation: Operation;
  /** The operation's own arguments. */
  args: JsonObject;
  /** The gate's arguments. */
  consent: JsonObject;
  context: CallContext;
  choices: Choices;
}

const proposals = new WeakMap<Plan, Promise<Proposal>>();

/** Made once for a plan, since it takes requests and both the agent and the person are shown it. */
export function proposalOf(plan: Plan, call: GatedCall): Promise<Proposal> {
  const proposal = proposals.get(plan) ?? propose(plan, call);
  proposals.set(plan, proposal);
  return proposal;
}

async function propose(plan: Plan, { operation, context }: GatedCall): Promise<Proposal> {
  const outlooks = withParts(plan).map((part) => undoOutlook(context, operation, part));
  const undo = (await Promise.all(outlooks)).find((outlook) => outlook !== undefined);
  const details = await plan.previewDetails?.();
  const warnings = [...(plan.warnings ?? []), ...(details?.warnings ?? [])];
  return {
    target: { tenant: context.tenant.alias, ...plan.target },
    proposed_changes: details?.proposed
      ? { ...objectOr(plan.proposed), ...details.proposed }
      : plan.proposed,
    current: plan.current,
    ...(warnings.length > 0 && { warnings }),
    ...(undo !== undefined && { undo }),
  };
}

export function previewId(
  plan: Plan,
  { operation, context, args, choices }: GatedCall,
): Promise<string> {
  return digestOf(
    stringify([
      context.tenant.origin,
      operation.name,
      args,
      plan.current,
      plan.basis,
      [...choices.made],
    ]),
  );
}

export async function assertAsPreviewed(plan: Plan, call: GatedCall, id: Json): Promise<void> {
  if (id === (await previewId(plan, call))) return;
  throw new SuppaError(
    'stale_preview',
    'The record, the arguments or the tenant differ from that preview. Nothing was written.',
    `Call ${call.operation.name} without confirm for a fresh preview.`,
  );
}

/** Whether the call will write with no preview and no question to a person. */
export function appliesUnasked(
  { operation, consent }: Pick<GatedCall, 'operation' | 'consent'>,
  policy: Policy,
): boolean {
  if (!isWrite(operation) || policy.confirm === 'person') return false;
  return operation.gate === undefined || consent.confirm === true || consent.dry_run === false;
}

/** What to answer instead of applying the plan, or nothing when the caller has consented. */
export async function holdAtGate(
  plan: Plan,
  call: GatedCall,
): Promise<Preview | DryRun | undefined> {
  const { operation, consent, args } = call;
  const shown = (): Promise<Proposal> =>
    proposalOf(plan, call).then((proposal) => ({
      ...proposal,
      proposed_changes: markArgumentEchoes(proposal.proposed_changes, args),
    }));
  if (operation.gate === 'dry_run' && consent.dry_run !== false)
    return { dry_run: true, ...(await shown()) };
  if (operation.gate !== 'confirm') return undefined;
  const isUnseen = plan.needsPreview === true && consent.preview_id === undefined;
  if (consent.confirm !== true || isUnseen) {
    if (isUnseen)
      call.context.note(
        'Nothing was written. To apply this, give its preview_id with confirm=true.',
      );
    return {
      confirmation_required: true,
      ...(await shown()),
      preview_id: await previewId(plan, call),
    };
  }
  if (consent.preview_id !== undefined) await assertAsPreviewed(plan, call, consent.preview_id);
  return undefined;
}
