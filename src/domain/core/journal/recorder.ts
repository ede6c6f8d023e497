import { messageOf, unlessRefused, type ErrorCode } from '../../base/errors.js';
import { omitKeys, type JsonObject } from '../../base/json.js';
import { clip } from '../../base/text/quote.js';
import type { Projection } from '../../platform/projection.js';
import type { FileSlot } from '../../ports/files-api.js';
import type { BeforeImage, ChangeHeader, Journal } from '../../ports/journal.js';
import type { CallContext } from '../call/call-context.js';
import type { Write } from '../call/plan.js';
import type { StepOutcome, StepWatcher } from '../call/step-watcher.js';
import { getRow } from '../read/read-rows.js';
import { titleFieldOf } from '../read/titles.js';
import { BeforeImages, updateImages } from './before-images.js';
import { schemaImages } from './schema-images.js';
import { ON_SCHEMA } from './undo-outlook.js';

/** After these failures the tenant may hold the write all the same. */
const DOUBTFUL: ErrorCode[] = ['outcome_unknown', 'unconfirmed', 'bad_reply', 'internal'];

/** Journals the steps of one call as one change. */
export class Recorder implements StepWatcher {
  readonly id = crypto.randomUUID().replaceAll('-', '').slice(0, 10);
  /** Whether anything may have been written. */
  hasEffect = false;
  /** Why the change cannot be undone. */
  finalBecause: string | undefined;
  private begun: Promise<void> | undefined;
  private steps = 0;
  private reshapes = false;
  private readonly numbers = new WeakMap<Write, number>();
  private filesBefore: JsonObject = {};
  private readonly images: BeforeImages;

  constructor(
    private readonly journal: Journal,
    private readonly context: CallContext,
    private readonly header: Omit<ChangeHeader, 'id'>,
    /** Why its operation has no undo, if it has none. */
    private readonly whyFinal: string | undefined,
  ) {
    this.images = new BeforeImages(context);
  }

  async intent(step: Write): Promise<void> {
    await (this.begun ??= this.begin());
    if (this.whyFinal !== undefined) await this.giveUp(this.whyFinal);
    if (step.kind === 'upload') this.filesBefore = await this.filesIn(step);
    await this.record(step, this.finalBecause === undefined ? await this.imagesOf(step) : []);
  }

  private async imagesOf(step: Write): Promise<BeforeImage[]> {
    // Old values go by their fields' names and rules, so a reshaping is undone only if it stands alone.
    this.reshapes ||= step.kind === 'build';
    const images = this.reshapes && this.steps > 0 ? undefined : await this.ownImagesOf(step);
    if (!images) await this.giveUp(ON_SCHEMA);
    return images ?? [];
  }

  private async ownImagesOf(step: Write): Promise<BeforeImage[] | undefined> {
    if (step.kind === 'upload') return [];
    return step.kind === 'build' ? schemaImages(this.context, step) : this.images.of(step);
  }

  /** Never fails, since the writes are over. Without this line, undo says that something may remain. */
  async end(): Promise<void> {
    const ended = this.begun?.then(() =>
      this.journal.append(this.id, { event: 'ended', steps: this.steps }),
    );
    await ended?.catch(() => undefined);
  }

  async outcome(step: Write, outcome: StepOutcome): Promise<void> {
    const isDoubtful = 'error' in outcome && DOUBTFUL.includes(outcome.error.code);
    this.hasEffect ||= isDoubtful || 'created' in outcome;
    if (isDoubtful) return;
    // The write is over, and a failure here would pass for the failure of the write.
    await this.close(step, outcome).catch((error: unknown) => {
      this.context.note(`Undo may miss a part of this change: ${messageOf(error)}`);
    });
  }

  private async close(step: Write, outcome: StepOutcome): Promise<void> {
    if ('error' in outcome)
      return this.journal.append(this.id, { event: 'failed', step: this.numbers.get(step) });
    const created = outcome.created.map(({ id }) => id);
    this.images.noteCreated(step.entity, created);
    const done = (): Promise<void> =>
      this.journal.append(this.id, { event: 'done', step: this.numbers.get(step), created });
    await done();
    if (step.kind !== 'upload') return;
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
    const isOpen = schema?.fields.every(
      ({ name, isEncrypted }) => !isEncrypted || name !== titleFieldOf(schema),
    );
    const title = isOpen && target.title !== null ? clip(target.title, 200) : null;
    await this.journal.begin({ ...this.header, id: this.id, target: { ...target, title } });
  }

  private async record(write: Write, images: BeforeImage[]): Promise<void> {
    const step = (this.steps += 1);
    this.numbers.set(write, step);
    await this.journal.append(this.id, {
      event: 'intent',
      step,
      images: this.finalBecause === undefined ? images : [],
    });
  }

  private async giveUp(reason: string): Promise<void> {
    if (this.finalBecause !== undefined) return;
    this.finalBecause = reason;
    await this.journal.append(this.id, { event: 'final', reason });
  }
}
