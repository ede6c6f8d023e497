import type { Json } from '../../base/json.js';
import type { Remark } from '../../base/notices.js';
import type { Calendar } from '../../base/time/calendar.js';
import type { BackupStorage } from '../../ports/backups.js';
import type { Bookshelf } from '../../ports/bookshelf.js';
import type { Clock } from '../../ports/clock.js';
import type { Codecs } from '../../ports/codecs.js';
import type { Documents } from '../../ports/documents.js';
import type { FileReader } from '../../ports/files-api.js';
import type { Journal } from '../../ports/journal.js';
import type { LegacyApi } from '../../ports/legacy-api.js';
import type { LocalFiles } from '../../ports/local-files.js';
import type { RecordReader } from '../../ports/records-api.js';
import type { SourceReader } from '../../ports/source-reader.js';
import type { SqlEngine } from '../../ports/sql.js';
import type { Identity } from '../../ports/suppa-api.js';
import type { Tables } from '../../ports/tables.js';
import type { PreviewStore } from '../../ports/team-store.js';
import type { Tenant } from '../../ports/tenant-registry.js';
import type { Schemas } from '../schemas/schemas.js';
import type { Session } from '../session/session.js';
import type { Policy } from '../settings/policy.js';
import type { Answer, EmbeddedFile, Image } from './answer.js';
import type { Claims } from './claims.js';

export interface Progress {
  done: number;
  total?: number | undefined;
  message: string;
}

export interface RowLimits {
  /** The most rows in one answer. */
  maxRecords?: number | undefined;
  /** Page to the end, whatever the `limit` argument says. */
  all?: boolean | undefined;
}

/** Who is calling: an agent over MCP, the `suppa` command, or a program. */
export type Shell = 'mcp' | 'command' | 'library';

/** For reading one tenant. */
export interface ReadContext {
  tenant: Tenant;
  records: RecordReader;
  schemas: Schemas;
  codecs: Codecs;
  identify: () => Promise<Identity>;
  /** Whether the entity lists let the caller see this entity. */
  isVisible: (entity: string) => Promise<boolean>;
  /** Whether they hide any. */
  hidesEntities: boolean;
  /** The place of the option that a person picks, where one can be asked. */
  choose: (question: string, options: string[]) => Promise<number | undefined>;
  /** While a preview is applied, its `now` is that preview's. */
  calendar: Calendar;
  language: string;
  limits: RowLimits & { maxChars?: number | undefined };
  signal: AbortSignal | undefined;
  /** Adds a notice beside the answer. */
  note: (remark: Remark) => void;
  progress: (progress: Progress) => void;
  /** Says that the answer reports a job not fully done, so that the command exits 1. */
  markIncomplete: () => void;
}

/** For making a plan. It cannot write: a write is a step, which only the executor can send. */
export interface PlanContext extends ReadContext {
  /**
   * Waits until no other call is changing these records, and keeps them from it until this call ends.
   * A plan calls it before it reads what it will write back.
   */
  claim: Claims['claim'];
  maxBatchWrites: number;
  /** SUPPA_LANGS, if it is set. */
  titleLanguages: string[] | undefined;
  /**
   * True while the steps are only rehearsed. They then yield the same writes, but skip what checks
   * on a write and what acts outside the tenant.
   */
  isRehearsal: boolean;
  /** Whether the plan is written only after it was shown, with its warnings. */
  isPreviewed: boolean;
}

/** For looking back at earlier calls. */
export interface HistoryContext extends PlanContext {
  session: Session;
  /** Missing where it is turned off. */
  journal: Journal | undefined;
  previews: PreviewStore;
}

/** For files: the tenant's, this machine's and those in an answer. */
export interface FileContext extends PlanContext {
  shell: Shell;
  files: FileReader;
  /** This machine's files. Over MCP they obey SUPPA_FILE_ROOTS. */
  disk: LocalFiles;
  tables: Tables;
  sql: SqlEngine;
  documents: Documents;
  bookshelf: Bookshelf;
  sources: SourceReader;
  showImage: (image: Image) => void;
  embedFile: (file: EmbeddedFile) => void;
}

/** All that an operation may use, made anew for each call. Its parts take the narrowest that serves. */
export interface CallContext extends HistoryContext, FileContext {
  backups: BackupStorage;
  /** The time now, where `calendar` has that at which the call began. */
  clock: Clock;
  /** For judging what does not come through the tenant's port, such as a backup. */
  policy: Policy;
  legacy: () => Promise<LegacyApi>;
  /** For reading another tenant, by alias, host or URL. */
  elsewhere: (tenant: string) => Promise<CallContext>;
  /** Calls another operation, which must be one that only reads. */
  read: (
    name: string,
    args?: Record<string, unknown>,
    options?: Pick<RowLimits, 'all'>,
  ) => Promise<Answer>;
  /** Makes a job's answer this call's own, as it was trimmed and with its notices. */
  awaitJob: (id: string, cancels: boolean) => Promise<Json>;
  /** Adds to the answer what only a person is shown. Missing where nobody would see it. */
  present: ((view: Pick<Answer, 'presentation' | 'legend'>) => void) | undefined;
}

const memories: WeakMap<ReadContext, unknown>[] = [];

/** For a call that has waited so long that what it looked up may have changed. */
export function forgetLookUps(context: ReadContext): void {
  for (const calls of memories) calls.delete(context);
}

/** Remembers a look-up for the length of a call, so that a batch asks once for each value. */
export function oncePerCall<
  Key extends Array<string | number>,
  Result,
  Context extends ReadContext = ReadContext,
>(
  lookUp: (context: Context, ...key: Key) => Promise<Result>,
): (context: Context, ...key: Key) => Promise<Result> {
  const calls = new WeakMap<ReadContext, Map<string, Promise<Result>>>();
  memories.push(calls);
  return (context, ...key) => {
    const results = calls.get(context) ?? new Map<string, Promise<Result>>();
    const id = JSON.stringify(key);
    const result = results.get(id) ?? lookUp(context, ...key);
    calls.set(context, results.set(id, result));
    return result;
  };
}
