import { messageOf, unlessRefused, type ErrorCode } from '../../base/errors.js';
import { omitKeys, textAt, type JsonObject } from '../../base/json.js';
import { forPerson, type Wording } from '../../base/notices.js';
import { clip, runsOf } from '../../base/text/quote.js';
import { where } from '../../platform/filters.js';
import type { Projection } from '../../platform/projection.js';
import type { FileSlot } from '../../ports/files-api.js';
import type { BeforeImage, ChangeHeader, JournalEvent } from '../../ports/journal.js';
import type { HistoryContext } from '../call/call-context.js';
import { idsNamedBy, type Plan, type Write } from '../call/plan.js';
import type { StepOutcome, StepWatcher } from '../call/step-watcher.js';
import { findRow, getRow } from '../read/read-rows.js';
import { hasSecretTitle } from '../read/titles.js';
import { BeforeImages, updateImages } from './before-images.js';
import { connectionOf } from './change.js';
import { ON_SCHEMA, SCHEMA_STAYS } from './no-undo.js';
import { gapsOf, schemaImage } from './schema-images.js';

/** After these failures the tenant may hold the write all the same. */
const DOUBTFUL: ErrorCode[] = ['outcome_unknown', 'unconfirmed', 'bad_reply', 'internal'];

interface Scope {
  /** The existing rows that the change writes, and the entities in which it writes to new ones again. */
  change: { touched: Map<string, Set<number>>; rewritten: Set<string> };
  /** A later run must tell this one's writes from somebody's edits. */
  isStamped: boolean;
  undoTakes: Plan['undoTakes'];
  /** Why it cannot be undone. */
  final: Wording | undefined;
  /** The cancelled change that this call finishes. */
  resumed: { changeId: string | undefined; steps: number } | undefined;
}

/** Follows the steps of one call, and journals them as one change if there is a journal. */
export class Recorder implements StepWatcher {
  readonly id: string;
  /** Whether anything may have been written. */
  hasEffect: boolean;
  /** Whether the outcome of any write is unknown. */
  isDoubtful = false;
  steps: number;
  private begun: Promise<void> | undefined;
  private readonly numbers = new WeakMap<Write, number>();
  private filesBefore: JsonObject = {};
  private readonly images: BeforeImages;
  /** By entity, the ids whose last write is to be stamped. */
  private readonly stamped = new Map<string, number[]>();

  constructor(
    private readonly context: HistoryContext,
    private readonly header: Pick<ChangeHeader, 'time' | 'operation' | 'target' | 'undoes'>,
    private readonly scope: Scope,
  ) {
    const { resumed, change } = scope;
    this.id = resumed?.changeId ?? crypto.randomUUID().replaceAll('-', '').slice(0, 10);
    this.steps = resumed?.steps ?? 0;
    this.hasEffect = resumed !== undefined;
    this.images = new BeforeImages(context, change.touched);
  }

  get changeId(): string | undefined {
    return this.hasEffect && this.context.journal ? this.id : undefined;
  }

  get finalBecause(): string | undefined {
    return this.scope.final?.text;
  }

  async intent(step: Write): Promise<void> {
    if (!this.context.journal) return;
    await (this.begun ??= this.scope.resumed ? Promise.resolve() : this.begin());
    await this.record(step, this.scope.final ? [] : await this.imagesOf(step));
  }

  private async imagesOf(step: Write): Promise<BeforeImage[]> {
    if (step.kind === 'upload') {
      this.filesBefore = await this.filesIn(step);
      return [];
    }
    const { undoTakes } = this.scope;
    if (undoTakes === 'settings' && !(step.kind === 'build' && step.action === 'update field'))
      return [];
    if (step.kind !== 'build') return this.images.of(step);
    const keepsSchema = undoTakes === 'records';
    const image = keepsSchema ? undefined : await schemaImage(this.context, step);
    const gaps = (image ? gapsOf(image) : [keepsSchema ? SCHEMA_STAYS : ON_SCHEMA]).map(
      ({ text }): BeforeImage => ({
        kind: 'gap',
        entity: step.entity,
        reason: text,
      }),
    );
    return image ? [image, ...gaps] : gaps;
  }

  /** Never fails, since the writes are over. Without this line, undo says that something may remain. */
  async end(): Promise<void> {
    const ended = this.begun?.then(async () => {
      await this.stamp().catch(() => undefined);
      await this.append({ event: 'ended', steps: this.steps });
    });
    await ended?.catch(() => undefined);
  }

  /** So that undo and a later run can tell this change's own writes from somebody's edits. */
  private async stamp(): Promise<void> {
    for (const [entity, written] of this.stamped) {
      const ids = runsOf(written.sort((a, b) => a - b));
      const latest = await findRow(this.context, entity, {
        filters: [where('id', '>=', written[0]), where('id', '<=', written.at(-1))],
        defaults: { updatedAt: true },
        order: [{ field: 'updatedAt', order: 'desc' }],
      });
      const updatedAt = textAt(latest, 'updatedAt');
      if (updatedAt !== undefined) await this.append({ event: 'stamped', entity, updatedAt, ids });
    }
  }

  async outcome(step: Write, outcome: StepOutcome): Promise<void> {
    const isDoubtful = 'error' in outcome && DOUBTFUL.includes(outcome.error.code);
    this.isDoubtful ||= isDoubtful;
    this.hasEffect ||= isDoubtful || 'created' in outcome;
    if (isDoubtful || !this.context.journal) return;
    // The write is over, and a failure here would pass for the failure of the write.
    await this.close(step, outcome).catch((error: unknown) => {
      const why = messageOf(error);
      this.context.note(
        forPerson(
          'no_undo',
          `Undo may miss a part of this change: ${why}`,
          `Скасування може пропустити частину цієї зміни: ${why}`,
        ),
      );
    });
  }

  private async close(step: Write, outcome: StepOutcome): Promise<void> {
    if ('error' in outcome) return this.append({ event: 'failed', step: this.numbers.get(step) });
    const { entity } = step;
    const created = outcome.created.map(({ id }) => id);
    this.images.noteCreated(entity, created);
    const { isStamped, change, final } = this.scope;
    const isRewritten = !final && change.rewritten.has(entity);
    for (const id of isStamped ? [...created, ...idsNamedBy(step)] : isRewritten ? created : [])
      if (!this.stamped.get(entity)?.push(id)) this.stamped.set(entity, [id]);
    const done = (): Promise<void> =>
      this.append({ event: 'done', step: this.numbers.get(step), created });
    await done();
    if (step.kind !== 'upload' || this.scope.final) return;
    // Only now is the new file's id known.
    const values = await this.filesIn(step);
    await this.record(
      step,
      await updateImages(this.context, { ...step, before: this.filesBefore, values }),
    );
    await done();
  }

  private async filesIn({ entity, id, field }: FileSlot): Promise<JsonObject> {
    const defaults: Projection = { [field]: { id: true } };
    return omitKeys(
      await getRow(this.context, entity, id, { defaults, includeDeletedRelations: true }),
      ['id'],
    );
  }

  private async begin(): Promise<void> {
    const { target } = this.header;
    const schema =
      target.title === null
        ? undefined
        : await unlessRefused(this.context.schemas.of(target.entity));
    const isOpen = schema && !hasSecretTitle(schema);
    const title = isOpen && target.title !== null ? clip(target.title, 200) : null;
    await this.context.journal?.begin({
      ...this.header,
      id: this.id,
      tenant: this.context.tenant.origin,
      target: { ...target, title },
      connection: await connectionOf(this.context),
    });
    if (this.scope.final) await this.append({ event: 'final', reason: this.scope.final.text });
  }

  private record(write: Write, images: BeforeImage[]): Promise<void> {
    const step = (this.steps += 1);
    this.numbers.set(write, step);
    return this.append({ event: 'intent', step, images });
  }

  private async append(event: JournalEvent): Promise<void> {
    await this.context.journal?.append(this.id, event);
  }
}
