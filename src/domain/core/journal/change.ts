import { SuppaError } from '../../base/errors.js';
import type { BeforeImage, ChangeHeader, Journal, StoredChange } from '../../ports/journal.js';
import type { CallContext } from '../operation/call-context.js';
import { refusal } from '../policy/policy.js';
import { aliasOf } from '../session/origins.js';
import { JOURNAL_IS_OFF } from './undo-outlook.js';

/** An image whose write took effect, or may have. */
export type Applied = BeforeImage & { created: number[]; isSure: boolean };

export interface Change extends ChangeHeader {
  state: 'applied' | 'undone' | 'partly_undone';
  /** Why it cannot be undone. */
  finalBecause: string | undefined;
  /** Whether a write was sent and its outcome never learnt. */
  isDoubtful: boolean;
  writes: Applied[];
}

/** Nothing, if every write of the change failed. */
function replay({ header, events }: StoredChange): Change | undefined {
  const change: Change = {
    ...header,
    state: 'applied',
    finalBecause: undefined,
    isDoubtful: false,
    writes: [],
  };
  let sent = 0;
  for (const [at, event] of events.entries()) {
    if (event.event === 'marked') change.state = event.state;
    if (event.event === 'final') change.finalBecause = event.reason;
    const next = events[at + 1];
    if (event.event !== 'intent' || next?.event === 'failed') continue;
    const isSure = next?.event === 'done';
    sent += 1;
    change.isDoubtful ||= !isSure;
    change.writes.push(
      ...event.images.map((image) => ({ ...image, isSure, created: isSure ? next.created : [] })),
    );
  }
  return sent > 0 ? change : undefined;
}

export function journalOf({ journal }: CallContext): Journal {
  if (journal) return journal;
  throw refusal(JOURNAL_IS_OFF);
}

/** The changes on this tenant, the newest first. */
export async function* changesHere(context: CallContext): AsyncGenerator<Change> {
  for await (const stored of journalOf(context).changes()) {
    const { tenant, target } = stored.header;
    const change = tenant === context.tenant.origin ? replay(stored) : undefined;
    if (change && (await context.isVisible(target.entity))) yield change;
  }
}

export async function latestChange(context: CallContext): Promise<Change> {
  for await (const change of changesHere(context)) {
    if (change.state === 'applied' && change.undoes === undefined) return change;
  }
  throw new SuppaError(
    'not_found',
    `The journal has no change on ${context.tenant.alias} left to undo.`,
    'list_changes shows what it has.',
  );
}

export async function changeNamed(context: CallContext, id: string): Promise<Change> {
  const stored = await journalOf(context).read(id);
  const change = stored && replay(stored);
  if (!change) {
    throw new SuppaError(
      'not_found',
      `The journal has no change ${id}. It forgets old ones.`,
      'list_changes shows what it has.',
    );
  }
  if (change.tenant === context.tenant.origin) return change;
  throw new SuppaError(
    'conflict',
    `Change ${id} was made on ${aliasOf(change.tenant)}, not on ${context.tenant.alias}.`,
    'Switch with use_tenant first.',
  );
}
