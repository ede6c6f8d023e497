import { stringify } from 'safe-stable-stringify';
import { SuppaError } from '../errors.js';
import type { Json, JsonObject } from '../json.js';
import type { Tenant } from '../ports/tenant-registry.js';
import { digestOf } from '../text/digest.js';
import { markArgumentEchoes } from '../trimming/long-values.js';
import type { Operation } from './define-operation.js';
import type { Plan, Target } from './plan.js';

type Proposal = {
  target: Target & { tenant: string };
  proposed_changes: Json;
  current: Json;
  warnings?: string[];
};

export type Preview = Proposal & { confirmation_required: true; preview_id: string };
export type DryRun = Proposal & { dry_run: true };

export interface GatedCall {
  operation: Operation;
  tenant: Tenant;
  /** The operation's own arguments. */
  args: JsonObject;
  /** The gate's arguments. */
  consent: JsonObject;
}

function proposalOf(plan: Plan, { tenant, args }: GatedCall): Proposal {
  return {
    target: { tenant: tenant.alias, ...plan.target },
    proposed_changes: markArgumentEchoes(plan.proposed, args),
    current: plan.current,
    ...(plan.warnings?.length ? { warnings: plan.warnings } : {}),
  };
}

function previewId(plan: Plan, { operation, tenant, args }: GatedCall): Promise<string> {
  return digestOf(stringify([tenant.origin, operation.name, args, plan.current, plan.basis]));
}

/** What to answer instead of applying the plan, or nothing when the caller has consented. */
export async function holdAtGate(
  plan: Plan,
  call: GatedCall,
): Promise<Preview | DryRun | undefined> {
  const { operation, consent } = call;
  if (operation.gate === undefined) return undefined;
  if (operation.gate === 'dry_run') {
    return consent.dry_run === false ? undefined : { dry_run: true, ...proposalOf(plan, call) };
  }
  if (consent.confirm !== true) {
    const preview_id = await previewId(plan, call);
    return { confirmation_required: true, ...proposalOf(plan, call), preview_id };
  }
  if (consent.preview_id !== undefined && consent.preview_id !== (await previewId(plan, call))) {
    throw new SuppaError(
      'stale_preview',
      'The record, the arguments or the tenant differ from that preview. Nothing was written.',
      `Call ${operation.name} without confirm for a fresh preview.`,
    );
  }
  return undefined;
}
