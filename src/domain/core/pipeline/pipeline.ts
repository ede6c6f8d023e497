import { hasCode, toSuppaError, unlessRefused } from '../../base/errors.js';
import { idsIn, textAt } from '../../base/json.js';
import { POSTPONED } from '../../ports/person.js';
import type { Answer, Output } from '../call/answer.js';
import { entityName } from '../call/argument-types.js';
import type { CallContext } from '../call/call-context.js';
import type { Operation, Outcome } from '../call/define-operation.js';
import { bindCall, findOperation } from '../call/find-operation.js';
import type { Plan, Target } from '../call/plan.js';
import { GET_JOB } from '../jobs/running-jobs.js';
import { Audit } from '../policy/audit.js';
import { assertAllowed, isWrite } from '../settings/policy.js';
import { assertTenantAllowed, assertTenantWritable } from '../settings/tenant-rules.js';
import { fitOutput } from '../trimming/fit-output.js';
import { Cancellation } from './cancellation.js';
import { LongCall } from './long-call.js';
import { openCall, type CallOptions, type CallParts } from './open-call.js';
import type { WriteCall } from './write-call.js';

/** What the driving adapters need of the core. */
export interface Core {
  /** Fails with a `SuppaError`, and with nothing else. */
  call(name: string, given: Record<string, unknown>, options?: CallOptions): Promise<Answer>;
}

/** For the audit line of a call that was refused before it had a plan. */
function entityNamedBy({ operation, args }: Pick<WriteCall, 'operation' | 'args'>): string | null {
  const [name] = Object.entries(operation.input).find(([, type]) => type === entityName) ?? [];
  return (name === undefined ? undefined : textAt(args, name)) ?? null;
}

async function resultOf({ name }: Operation, running: Promise<Outcome<Output>>): Promise<Output> {
  const outcome = await running;
  if ('result' in outcome) return outcome.result;
  throw new TypeError(`${name} only reads, so it cannot have a plan.`);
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
      const operation = await findOperation(this.parts.catalogue, name);
      if (!options.job || operation.name === GET_JOB)
        return await this.run(operation, given, options);
      const call = new LongCall(this.parts, operation.name, given, options, options.job);
      return await call.race(this.run(operation, given, call.options));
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
    const cancellation = new Cancellation(
      isWrite(operation) ? options.signal : undefined,
      options.callerGone,
    );
    const signal = cancellation.signal ?? options.signal;
    const open = await openCall(this.parts, { ...options, signal }, tenant);
    const call = { ...open, operation, args, consent, options, cancellation, parts: this.parts };
    const output = await this.perform(call, behave).finally(() => {
      cancellation.ignore();
      return open.claims.release();
    });

    const { notices, images, whole, ...rest } = open.report;
    if (whole) return whole;
    return {
      ...fitOutput(output, args, notices.all, options.maxChars),
      ...rest,
      ...(images.length > 0 && { images }),
    };
  }

  private async perform(
    call: Omit<WriteCall, 'audit' | 'plan'>,
    behave: ReturnType<Operation['bind']>,
  ): Promise<Output> {
    const { operation, context } = call;
    const audit = this.auditOf(operation, context);
    let target: Target | undefined;
    async function plan(): Promise<Plan> {
      const outcome = await behave(context);
      if ('result' in outcome) throw new TypeError(`${operation.name} writes, so it needs a plan.`);
      ({ target } = outcome.plan);
      return outcome.plan;
    }
    try {
      assertAllowed(operation.name, operation, this.parts.settings);
      if (operation.effect !== 'local') assertTenantAllowed(context.tenant, this.parts.settings);
      if (!isWrite(operation)) return await resultOf(operation, behave(context));
      assertTenantWritable(context.tenant, this.parts.settings);
      // Most calls only read, and start sooner without the gate, the journal and the executor.
      return await (await import('./confirm-gate.js')).passGate({ ...call, audit, plan });
    } catch (error) {
      const isRefused = hasCode(error, 'refused_by_policy', 'not_approved') && error !== POSTPONED;
      if (isWrite(operation) && isRefused)
        await unlessRefused(
          audit.refused(
            error.code,
            target?.entity ?? entityNamedBy(call),
            idsIn([target?.id ?? null]),
          ),
        );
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
