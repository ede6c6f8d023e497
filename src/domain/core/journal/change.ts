import { SuppaError } from '../../base/errors.js';
import { digestOf } from '../../base/text/digest.js';
import type {
  BeforeImage,
  ChangeHeader,
  Journal,
  JournalEvent,
  StoredChange,
  WriteStamp,
} from '../../ports/journal.js';
import type { HistoryContext } from '../call/call-context.js';
import { aliasOf } from '../settings/origins.js';
import { refusal } from '../settings/policy.js';
import { JOURNAL_IS_OFF } from './no-undo.js';

/** An image whose write took effect, or may have. */
export type Applied = BeforeImage & { created: number[]; isSure: boolean };

export interface Change extends ChangeHeader {
  state: 'applied' | 'undone' | 'partly_undone';
  /** Why it cannot be undone. */
  finalBecause: string | undefined;
  /** Whether a write was sent and its outcome never learnt. */
  isDoubtful: boolean;
  /** Whether the journal may lack some of its writes. */
  isPartial: boolean;
  /** Its call is still writing. */
  isOpen: boolean;
  writes: Applied[];
  /** The oldest first. */
  stamps: WriteStamp[];
}

type Intent = Extract<JournalEvent, { event: 'intent' }>;
type Outcome = Extract<JournalEvent, { event: 'done' | 'failed' }>;

/** Each intent with its outcome, which has its number or, in version 1, follows it at once. */
function requestsIn(events: JournalEvent[]): { intent: Intent; outcome: Outcome | undefined }[] {
  const outcomes = new Map<number, Outcome>();
  for (const [at, event] of events.entries())
    if (event.event === 'done' || event.event === 'failed') outcomes.set(event.step ?? -at, event);
  return events.flatMap((intent, at) =>
    intent.event === 'intent' ? { intent, outcome: outcomes.get(intent.step ?? -at - 1) } : [],
  );
}

/** Numbered intents end with their count, so that a lost line or a lost end shows. */
function lacksEvents(events: JournalEvent[]): boolean {
  const numbered = events.filter(
    (event) => event.event === 'intent' && event.step !== undefined,
  ).length;
  return numbered !== (events.findLast((event) => event.event === 'ended')?.steps ?? 0);
}

/** Nothing, if every write of the change failed. */
function replay({
  header,
  events,
  isOpen = false,
  isDamaged = false,
}: StoredChange): Change | undefined {
  const sent = requestsIn(events).filter(({ outcome }) => outcome?.event !== 'failed');
  const isPartial = !isOpen && (isDamaged || lacksEvents(events));
  if (sent.length === 0 && !isPartial) return undefined;
  return {
    ...header,
    state: events.findLast((event) => event.event === 'marked')?.state ?? 'applied',
    finalBecause: events.find((event) => event.event === 'final')?.reason,
    isDoubtful: sent.some(({ outcome }) => outcome === undefined),
    isPartial,
    isOpen,
    stamps: events.filter((one) => one.event === 'stamped'),
    writes: sent.flatMap(({ intent, outcome }) => {
      const created = outcome?.event === 'done' ? outcome.created : [];
      return intent.images.map((image) => ({ ...image, isSure: outcome !== undefined, created }));
    }),
  };
}

export function journalOf({ journal }: HistoryContext): Journal {
  if (journal) return journal;
  throw refusal(JOURNAL_IS_OFF.text);
}

/** A title that was journalled under another policy may be a field that is hidden now. */
async function withVisibleTitle({ schemas }: HistoryContext, change: Change): Promise<Change> {
  return (await schemas.hides(change.target.entity))
    ? { ...change, target: { ...change.target, title: null } }
    : change;
}

/** The changes on this tenant, the newest first. */
export async function* changesHere(context: HistoryContext): AsyncGenerator<Change> {
  for await (const stored of journalOf(context).changes()) {
    const { tenant, target } = stored.header;
    const change = tenant === context.tenant.origin ? replay(stored) : undefined;
    if (change && (await context.isVisible(target.entity)))
      yield await withVisibleTitle(context, change);
  }
}

/** How the journal names the call's MCP connection. */
export async function connectionOf({ session }: HistoryContext): Promise<string | undefined> {
  const { connection } = session.options;
  return connection === undefined ? undefined : digestOf(connection);
}

/** A connection's own changes are sought this far back, so that a long journal is not read whole. */
const OWN_CHANGES_MS = 86_400_000;

async function leftToUndo(
  context: HistoryContext,
  count: number,
  connection?: string,
): Promise<Change[]> {
  const oldest =
    connection === undefined ? -Infinity : context.calendar.now.getTime() - OWN_CHANGES_MS;
  const found: Change[] = [];
  for await (const change of changesHere(context)) {
    if (Date.parse(change.time) < oldest) break;
    const isWanted = connection === undefined || change.connection === connection;
    const isLeft = change.state === 'applied' && change.undoes === undefined;
    if (isWanted && isLeft && found.push(change) === count) break;
  }
  return found;
}

/**
 * The newest first. Fewer, if no more are left to undo. Over MCP they are the connection's own, and
 * anybody's only if it has none.
 */
export async function latestChanges(
  context: HistoryContext,
  count: number,
): Promise<[Change, ...Change[]]> {
  const connection = await connectionOf(context);
  const own = connection === undefined ? [] : await leftToUndo(context, count, connection);
  const found = own.length > 0 ? own : await leftToUndo(context, count);
  const [first, ...rest] = found;
  if (first) return [first, ...rest];
  throw new SuppaError(
    'not_found',
    `The journal has no change on ${context.tenant.alias} left to undo.`,
    'list_changes shows what it has.',
  );
}

/** Nothing, if the journal is off or has forgotten it. */
export async function findChange(
  { journal }: HistoryContext,
  id: string | undefined,
): Promise<Change | undefined> {
  const stored = id === undefined ? undefined : await journal?.read(id);
  return stored && replay(stored);
}

export async function isUndone(context: HistoryContext, id: string | undefined): Promise<boolean> {
  return ((await findChange(context, id))?.state ?? 'applied') !== 'applied';
}

/** Two undos at once would both take the same change. */
export const UNDO_CLAIM: [string, string[]] = ['the journal', ['undo']];

export async function changeNamed(context: HistoryContext, id: string): Promise<Change> {
  const stored = await journalOf(context).read(id);
  const change = stored && replay(stored);
  if (!change) {
    throw new SuppaError(
      'not_found',
      `The journal has no change ${id}. It forgets old ones.`,
      'list_changes shows what it has.',
    );
  }
  if (change.tenant === context.tenant.origin) return withVisibleTitle(context, change);
  throw new SuppaError(
    'conflict',
    `Change ${id} was made on ${aliasOf(change.tenant)}, not on ${context.tenant.alias}.`,
    'Switch with use_tenant first.',
  );
}

/** Several changes, the newest first, as the one that they add up to. */
export function joined([newest, ...older]: [Change, ...Change[]]): Change {
  const all = [newest, ...older];
  return {
    ...newest,
    isDoubtful: all.some(({ isDoubtful }) => isDoubtful),
    isPartial: all.some(({ isPartial }) => isPartial),
    stamps: all.toReversed().flatMap(({ stamps }) => stamps),
    writes: all.reverse().flatMap(({ writes }) => writes),
  };
}
