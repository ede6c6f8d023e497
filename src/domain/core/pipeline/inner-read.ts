import { invalidArgument, type SuppaError } from '../../base/errors.js';
import { Notices } from '../../base/notices.js';
import type { CallContext } from '../call/call-context.js';
import type { Operation } from '../call/define-operation.js';
import { bindCall, findOperation, type Catalogue } from '../call/find-operation.js';
import { isWrite, type Policy } from '../settings/policy.js';
import { assertTenantAllowed } from '../settings/tenant-rules.js';
import { fitOutput } from '../trimming/fit-output.js';

const notARead = ({ name }: Operation): SuppaError =>
  invalidArgument(
    `${name} changes the tenant or this machine, and an operation can call only reads.`,
    'Return a plan for a write. joinPlans makes one of several.',
  );

/**
 * Runs a read inside another call, and so for its caller, on its tenant and behind its entity
 * lists. What it gives is no answer to anybody yet, so the limits on an answer's size do not apply.
 */
export function innerRead(
  { catalogue, settings }: { catalogue: Catalogue; settings: Policy },
  outer: CallContext,
): CallContext['read'] {
  return async (name, given = {}, { all } = {}) => {
    const operation = await findOperation(catalogue, name);
    if (isWrite(operation) || operation.changesMachine) throw notARead(operation);
    const { args, tenant, behave } = bindCall(operation, given);
    const context = tenant === undefined ? outer : await outer.elsewhere(tenant);
    if (operation.effect !== 'local') assertTenantAllowed(context.tenant, settings);
    const report = { notices: new Notices(context.language), complete: true };
    const outcome = await behave({
      ...context,
      limits: { all },
      note: report.notices.add,
      present: undefined,
      markIncomplete: () => void (report.complete = false),
    });
    if ('plan' in outcome) throw notARead(operation);
    return { ...fitOutput(outcome.result, args, report.notices.all), complete: report.complete };
  };
}
