import { hasCode, toSuppaError, unlessRefused } from '../../base/errors.js';
import { textAt } from '../../base/json.js';
import type { Answer, Output } from '../call/answer.js';
import type { CallContext } from '../call/call-context.js';
import type { Operation } from '../call/define-operation.js';
import { bindCall, findOperation } from '../call/find-operation.js';
import type { Plan } from '../call/plan.js';
import { Audit } from '../policy/audit.js';
import { assertAllowed, isWrite } from '../settings/policy.js';
import { assertTenantAllowed, assertTenantWritable } from '../settings/tenant-rules.js';
import { fitOutput } from '../trimming/fit-output.js';
import { idsIn } from '../write/to-many-change.js';
import { appliesUnasked } from './confirm-gate.js';
import { openCall, type CallOptions, type CallParts } from './open-call.js';
import type { WriteCall } from './settle-plan.js';

/** What the driving adapters need of the core. */
export interface Core {
  /** Fails with a `SuppaError`, and with nothing else. */
  call(name: string, given: Record<string, unknown>, options?: CallOptions): Promise<Answer>;
}

/** The one way into an operation: read arguments, apply policy, preview or apply, trim. */
export class Pipeline implements Core {
  constructor(private readonly parts: CallParts) {}

  async call(
    name: string,
    given: Record<string, unknown>,
    options: CallOptions = {},
  ): Promise<Answer> {
    try {
      return await this.run(await findOperation(this.parts.catalogue, name), given, options);
    } catch (error) {
      const failure = toSuppaError(error);
      if (failure.code === 'internal' && error instanceof Error) {
        this.parts.logger.log('error', `${name}: ${error.stack ?? error.message}`);
      }
      throw failure;
    }
  }

  private async run(
    operation: Operation,
    given: Record<string, unknown>,
    options: CallOptions,
  ): Promise<Answer> {
    const { args, consent, tenant, behave } = bindCall(operation, given);
    const open = await openCall(this.parts, options, tenant);
    const output = await this.perform(
      { ...open, operation, args, consent, options },
      behave,
    ).finally(() => open.claims.release());

    const { notes, complete, images, files, changeId, presentation } = open.report;
    return {
      ...fitOutput(output, args, [...notes], options.maxChars),
      complete,
      ...(images.length > 0 && { images }),
      ...(files && { files }),
      ...(changeId && { changeId }),
      ...(presentation && { presentation }),
    };
  }

  private async perform(
    call: Omit<WriteCall, 'audit' | 'replan'>,
    behave: ReturnType<Operation['bind']>,
  ): Promise<Output> {
    const { operation, context, args } = call;
    const audit = this.auditOf(operation, context);
    let plan: Plan | undefined;
    try {
      assertAllowed(operation.name, operation, this.parts.settings);
      if (operation.effect !== 'local') assertTenantAllowed(context.tenant, this.parts.settings);
      if (isWrite(operation)) assertTenantWritable(context.tenant, this.parts.settings);
      if (appliesUnasked(call, this.parts.settings)) await call.claims.enforce();
      const outcome = await behave(context);
      if ('result' in outcome) return outcome.result;
      plan = outcome.plan;
      const replan = (): Promise<Plan> =>
        behave(context).then((again) => ('plan' in again ? again.plan : outcome.plan));
      // Most calls only read, and start sooner without the gate, the journal and the executor.
      const { settlePlan } = await import('./settle-plan.js');
      return await settlePlan(plan, { ...call, audit, replan }, this.parts);
    } catch (error) {
      if (isWrite(operation) && hasCode(error, 'refused_by_policy')) {
        const entity = plan?.target.entity ?? textAt(args, 'entity_name') ?? null;
        await unlessRefused(audit.refused(error.code, entity, idsIn([plan?.target.id ?? null])));
      }
      throw error;
    }
  }

  private auditOf({ name }: Operation, { tenant, identify }: CallContext): Audit {
    return new Audit(this.parts.audit, this.parts.clock, async () => {
      const identity = await unlessRefused(identify());
      return {
        tenant: tenant.origin,
        user: identity?.account ?? identity?.kind ?? null,
        operation: name,
      };
    });
  }
}
