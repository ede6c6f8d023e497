import { hasCode, invalidArgument } from '../../../base/errors.js';
import { forgetLookUps, type CallContext } from '../../../core/call/call-context.js';
import type { Plan, Steps } from '../../../core/call/plan.js';
import { modelOfBackup } from '../../schema/as-code/backup-model.js';
import type { Change } from '../../schema/as-code/change.js';
import { narrowedModel } from '../../schema/as-code/model.js';
import { planSchema, type Applied, type SchemaPlan } from '../../schema/as-code/plan-schema.js';
import type { Backup } from '../../snapshots/backup.js';
import { openBackup } from '../../snapshots/find-backup.js';
import type { Snapshot } from '../../snapshots/snapshot.js';
import { Comparison, rowCounter } from '../compare/comparison.js';
import { Counterparts } from '../compare/counterparts.js';
import { scopeOf, type BackupScope, type ScopeRequest } from '../compare/scope.js';
import { isRestoredUnasked } from '../entity-kinds.js';
import { LiveTenant } from '../live-tenant.js';
import { BackupSource } from './backup-source.js';
import { lostLinks, stillDifferent } from './check-restore.js';
import {
  explanationOf,
  linesOf,
  noteScope,
  restoreWarnings,
  type Restored,
} from './restore-report.js';
import { RestoreRound } from './restore-round.js';

export interface RestoreRequest extends ScopeRequest {
  backup: string;
  remove_added?: boolean | undefined;
}

/** A backup on its way back into a tenant. */
class Restore {
  readonly isElsewhere: boolean;
  private readonly countRows: (count: number) => void;

  constructor(
    private readonly context: CallContext,
    readonly backup: Backup,
    private readonly scope: BackupScope,
    private readonly request: RestoreRequest,
  ) {
    this.isElsewhere = backup.context.tenant.origin !== context.tenant.origin;
    this.countRows = rowCounter({ ...context, progress: () => undefined });
  }

  /** Nothing on the backup's own tenant, whose schema is what its people have made of it since. */
  async planSchema(): Promise<SchemaPlan | undefined> {
    const model = this.isElsewhere ? await modelOfBackup(this.backup) : undefined;
    forgetLookUps(this.context);
    const policy = { only: ({ op }: Change) => op !== 'remove', isOneRound: true };
    return (
      model && planSchema(this.context, narrowedModel(model, this.request.entity_names), policy)
    );
  }

  async survey(): Promise<RestoreRound> {
    const [comparison, { scope }] = [await this.compare(), this];
    const source = new BackupSource(comparison, {
      removesAdded: this.request.remove_added === true,
      onlyFields: scope.fields !== undefined,
      isWhole: !scope.fields && !scope.records,
      whyNotRemade: this.isElsewhere ? undefined : await this.whyNotRemade(comparison.sides.after),
    });
    return RestoreRound.survey(this.context, source);
  }

  async compare(): Promise<Comparison> {
    forgetLookUps(this.context);
    const sides = new Counterparts(this.backup, await LiveTenant.open(this.context));
    return Comparison.open(sides, this.scope, this.countRows);
  }

  /** A record that cannot be seen looks just like one that was erased, and making it would double it. */
  private async whyNotRemade({ everyRow }: Snapshot): Promise<string | undefined> {
    if (everyRow !== 'all')
      return 'It is not among the live records, and the tenant shows no deleted ones: try restore_record';
    const { account = null } = await this.context.identify();
    return account === this.backup.stored.manifest.account
      ? undefined
      : 'It is erased, or hidden from you. Only the account that made the backup can make it again';
  }
}

/** A tenant that refuses one part of the schema would refuse it at each run, and no record would ever come. */
async function* unlessSchemaRefused(plan: SchemaPlan): Steps<Applied> {
  try {
    return yield* plan.steps();
  } catch (error) {
    if (!hasCode(error, 'tenant_refused', 'tenant_error', 'unconfirmed')) throw error;
    return { applied: [], left_alone: [...plan.outlook.left_alone, error.message] };
  }
}

/** A custom field's context or a default may be a record, so the schema gets a second go after the records. */
async function* withSchema(
  restore: Restore,
  first: SchemaPlan,
  rounds: RestoreRound[],
): Steps<Applied> {
  const schema: Applied = { applied: [], left_alone: [] };
  for (let plan: SchemaPlan | undefined = first; plan;) {
    const { applied, left_alone }: Applied = yield* unlessSchemaRefused(plan);
    Object.assign(schema, { applied: [...schema.applied, ...applied], left_alone });
    if (plan.outlook.applied.length === 0) break;
    const round = await restore.survey();
    rounds.push(round);
    yield* round.steps();
    plan = plan === first && left_alone.length > 0 ? await restore.planSchema() : undefined;
  }
  return schema;
}

export async function planRestore(
  context: CallContext,
  request: RestoreRequest,
): Promise<Plan<Restored>> {
  if (request.fields && request.remove_added)
    throw invalidArgument(
      'fields restores only values, so it removes no record.',
      'Leave out remove_added.',
    );
  const backup = await openBackup(context, request.backup);
  await backup.assertWhole();
  const scope = await scopeOf(backup, request, ({ entity: name, isClientEntity }) =>
    isRestoredUnasked({ name, isClientEntity }),
  );
  await context.claim('a backup', ['restore']);
  const restore = new Restore(context, backup, scope, request);
  const schemaPlan = await restore.planSchema();
  const building = schemaPlan?.outlook.applied.length ? schemaPlan : undefined;
  const first = await restore.survey();
  const unlinked = await lostLinks(first.source, scope);
  const reportOf = (rounds: RestoreRound[], schema: Applied | undefined): Restored => ({
    backup: backup.id,
    made_at: backup.time,
    entities: linesOf(rounds),
    added_since: Object.fromEntries(rounds.at(-1)?.source.extras.staying ?? []),
    left_behind: [...(rounds.at(-1)?.leftBehind ?? []), ...unlinked],
    ...(schema && { schema }),
  });
  await noteScope(context, backup, scope, request);
  return {
    target: {
      entity: request.entity_names?.[0] ?? linesOf([first])[0]?.entity ?? scope.entities[0] ?? '',
      id: null,
      title: `Backup of ${backup.context.tenant.alias} at ${context.calendar.clockTime(Date.parse(backup.time))}`,
    },
    resumable: true,
    isShownPastLimit: true,
    undoTakes: building && 'records',
    warnings: restoreWarnings(first.source, building !== undefined, building?.warnings),
    explain: () =>
      explanationOf(reportOf([first], schemaPlan?.outlook), first.source, building !== undefined),
    async *steps() {
      const rounds = building && !context.isRehearsal ? [] : [first];
      if (building && context.isRehearsal) yield* building.steps();
      const schema =
        building && !context.isRehearsal
          ? yield* withSchema(restore, building, rounds)
          : schemaPlan?.outlook;
      if (rounds[0] === first) yield* first.steps();
      const report = reportOf(rounds, schema);
      if (context.isRehearsal) return report;
      const { left_behind: explained } = report;
      const left_behind = [
        ...explained,
        ...(await stillDifferent(await restore.compare(), {
          explained,
          language: context.language,
          keepsFiles: !request.remove_added,
        })),
      ];
      if (left_behind.length + (schema?.left_alone.length ?? 0) > 0) context.markIncomplete();
      return { ...report, left_behind };
    },
  };
}
