import type { Json } from '../../base/json.js';
import { Notices } from '../../base/notices.js';
import { Calendar } from '../../base/time/calendar.js';
import type { AuditLog } from '../../ports/audit-log.js';
import type { BackupStorage } from '../../ports/backups.js';
import type { Bookshelf } from '../../ports/bookshelf.js';
import type { Clock } from '../../ports/clock.js';
import type { CodecSource } from '../../ports/codecs.js';
import type { Documents } from '../../ports/documents.js';
import type { Journal } from '../../ports/journal.js';
import type { LegacyConnector } from '../../ports/legacy-api.js';
import type { LocalFiles } from '../../ports/local-files.js';
import type { Logger } from '../../ports/logger.js';
import type { Person } from '../../ports/person.js';
import type { Query, Row } from '../../ports/records-api.js';
import type { SourceReader } from '../../ports/source-reader.js';
import type { SqlEngine } from '../../ports/sql.js';
import type { CallScope, SuppaApi } from '../../ports/suppa-api.js';
import type { Tables } from '../../ports/tables.js';
import type { PreviewStore } from '../../ports/team-store.js';
import type { Answer, Image } from '../call/answer.js';
import type { CallContext, Progress, RowLimits, Shell } from '../call/call-context.js';
import { Claims } from '../call/claims.js';
import type { Catalogue } from '../call/find-operation.js';
import { Choices } from '../policy/approval.js';
import { EntityLists } from '../policy/entity-lists.js';
import { visibleApi } from '../policy/visible-api.js';
import { VisibleSchemas } from '../policy/visible-schemas.js';
import { ExactReader } from '../read/exact/exact-reader.js';
import { explainingReads } from '../read/explain-refusals.js';
import { withNumbers } from '../read/with-numbers.js';
import type { SchemaCache } from '../schemas/schema-cache.js';
import { Schemas } from '../schemas/schemas.js';
import { Session, type SessionOptions, type SessionParts } from '../session/session.js';
import { innerRead } from './inner-read.js';
import { throttleProgress } from './throttle-progress.js';

/** When a call becomes a job. */
export interface JobOptions {
  /** After this long a call answers that it is running, and so does `get_job`. */
  seconds: number;
  /** How long a person may take to answer a job's question. */
  answerSeconds: number;
  /** It comes back with the job's answer. */
  origin: Json;
}

export interface CallOptions extends RowLimits, SessionOptions {
  shell?: Shell | undefined;
  /** No answer will reach the caller, who has not cancelled all the same. */
  callerGone?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** The most characters in the answer's JSON and its notes together. */
  maxChars?: number | undefined;
  /** Who approves writes and settles ambiguous names, where somebody can be asked. */
  person?: Person | undefined;
  /** Put a preview to `person` at once, instead of answering with it. */
  asksAtGate?: boolean | undefined;
  /** Add the presentation for a person to a preview or a dry run. */
  presents?: boolean | undefined;
  /** The preview that `person` was asked about in an earlier round of this call. */
  askedAbout?: string | undefined;
  /** Without it a call is waited for, however long it takes. */
  job?: JobOptions | undefined;
  /** Is waited for before the first write. */
  onWriting?: ((changeId: string | undefined) => Promise<void>) | undefined;
}

export interface CallParts extends SessionParts {
  catalogue: Catalogue;
  /** This machine's files: all of them, and those that an agent may reach. */
  disk: { whole: LocalFiles; confined: LocalFiles };
  backups: BackupStorage;
  tables: Tables;
  sql: SqlEngine;
  documents: Documents;
  bookshelf: Bookshelf;
  sources: SourceReader;
  legacy: LegacyConnector;
  schemaCache: SchemaCache;
  codecs: CodecSource;
  journal: Journal | undefined;
  previews: Omit<PreviewStore, 'locks' | 'clock'>;
  audit: AuditLog;
  clock: Clock;
  logger: Logger;
}

type MadeRows = (entity: string, query: Query) => Row[] | undefined;

export interface OpenCall {
  /** As the entity lists leave it. */
  api: SuppaApi;
  /**
   * Has the call wait out rate limits from now on. The API that it gives is deaf to the call's
   * signal: a write that is cut off has an unknown outcome.
   */
  startBatch: () => Promise<SuppaApi>;
  claims: Claims;
  context: CallContext;
  lists: EntityLists;
  /**
   * Runs steps as a rehearsal, in which they claim and report nothing. `made` answers a search for
   * rows that exist only in it.
   */
  rehearsing: (made: MadeRows, work: () => Promise<void>) => Promise<void>;
  report: Pick<Answer, 'complete' | 'changeId' | 'preview' | 'files'> & {
    notices: Notices;
    images: Image[];
    /** A job's answer, which stands in place of all the rest. */
    whole?: Answer;
  };
}

function restricted(
  raw: SuppaApi,
  { tenant, signal }: Pick<CallScope, 'tenant' | 'signal'>,
  { settings, schemaCache }: CallParts,
): Pick<OpenCall, 'api' | 'lists'> & { schemas: Schemas } {
  const lists = new EntityLists(
    settings,
    new Schemas(raw, schemaCache, tenant, signal),
    raw.records,
  );
  const languages = [
    ...new Set(['en', 'uk', settings.language, ...(settings.titleLanguages ?? [])]),
  ];
  // Beneath the entity lists, which judge what the caller asked and not how it is sent.
  const reader = new ExactReader(raw.records, lists, languages);
  const api = { ...raw, records: withNumbers(reader, raw.records, lists.schemas) };
  if (!lists.hidesAny) return { api, lists, schemas: lists.schemas };
  return {
    api: visibleApi(api, lists, settings),
    lists,
    schemas: new VisibleSchemas(lists, api, schemaCache, tenant, signal),
  };
}

/** Makes all that one call needs, and sends nothing. `named` is the call's `tenant` argument. */
export async function openCall(
  parts: CallParts,
  options: CallOptions,
  named: string | undefined,
): Promise<OpenCall> {
  const { settings, connector, clock, disk } = parts;
  const { signal, token, maxRecords, all, shell = 'library' } = options;
  const report: OpenCall['report'] = {
    notices: new Notices(settings.language),
    complete: true,
    images: [],
  };
  const note = report.notices.add;
  let madeRows: MadeRows | undefined;
  const unlessRehearsing =
    <Given extends unknown[]>(act: (...given: Given) => void) =>
    (...given: Given): void => {
      if (!madeRows) act(...given);
    };
  const session = new Session(parts, options);
  const { tenant } = await session.choose(named);
  const batch = { isRunning: false, signal };
  const claims = new Claims(parts.locks, tenant.origin, signal);
  const { api, lists, schemas } = restricted(
    await connector.open({ tenant, token, signal, note, batch }),
    { tenant, signal },
    parts,
  );
  const records = explainingReads(api.records, schemas);
  const choices = new Choices(options.person, signal);
  // A server's --tenant is a fence, but the command's only says which tenant is the current one.
  const fence = shell === 'mcp' ? options.tenant : undefined;
  const context: CallContext = {
    tenant,
    shell,
    session,
    records: {
      ...records,
      search: async (entity, query, window) =>
        madeRows?.(entity, query)?.slice(window.offset) ?? records.search(entity, query, window),
    },
    schemas,
    codecs: await parts.codecs.codecsFor(tenant),
    files: { download: (file, variant) => api.files.download(file, variant) },
    disk: shell === 'mcp' ? disk.confined : disk.whole,
    backups: parts.backups,
    clock,
    policy: settings,
    tables: parts.tables,
    sql: parts.sql,
    documents: parts.documents,
    bookshelf: parts.bookshelf,
    sources: parts.sources,
    legacy: () => parts.legacy.open(signal),
    elsewhere: async (name) => (await openCall(parts, { ...options, tenant: fence }, name)).context,
    read: (...call) => innerRead(parts, context)(...call),
    async awaitJob(id, cancels) {
      const { job, person, callerGone: gone } = options;
      const waiter = { seconds: job?.seconds ?? Infinity, cancels, person, gone };
      report.whole = await (await import('../jobs/await-job.js')).awaitJob(context, id, waiter);
      return report.whole.value;
    },
    identify: () => api.identify(),
    journal: parts.journal,
    previews: { ...parts.previews, locks: parts.locks, clock },
    isVisible: async (entity) => (await lists.whyHidden(entity)) === undefined,
    hidesEntities: lists.hidesAny,
    maxBatchWrites: settings.maxBatchWrites,
    claim: (entity, keys) => claims.claim(entity, madeRows ? [] : keys),
    isRehearsal: false,
    isPreviewed: false,
    choose: (question, candidates) => choices.ask(question, candidates),
    calendar: new Calendar(clock.now(), settings.timeZone),
    language: settings.language,
    titleLanguages: settings.titleLanguages,
    limits: { maxRecords, all, maxChars: options.maxChars },
    signal,
    note: unlessRehearsing(note),
    present: options.presents ? (view) => void Object.assign(report, view) : undefined,
    showImage: (image) => void report.images.push(image),
    embedFile: (file) => void (report.files ??= []).push(file),
    progress: unlessRehearsing(throttleProgress(options.onProgress)),
    markIncomplete: unlessRehearsing(() => void (report.complete = false)),
  };
  async function startBatch(): Promise<SuppaApi> {
    batch.isRunning = true;
    const steady = await connector.open({ tenant, token, signal: undefined, note, batch });
    return restricted(steady, { tenant, signal: undefined }, parts).api;
  }
  async function rehearsing(made: MadeRows, work: () => Promise<void>): Promise<void> {
    [madeRows, context.isRehearsal] = [made, true];
    await work().finally(() => ([madeRows, context.isRehearsal] = [undefined, false]));
  }
  return { api, startBatch, rehearsing, claims, context, lists, report };
}
