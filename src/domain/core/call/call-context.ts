import type { Calendar } from '../../base/time/calendar.js';
import type { Bookshelf } from '../../ports/bookshelf.js';
import type { Codecs } from '../../ports/codecs.js';
import type { FileReader } from '../../ports/files-api.js';
import type { Journal } from '../../ports/journal.js';
import type { LegacyApi } from '../../ports/legacy-api.js';
import type { LocalFiles } from '../../ports/local-files.js';
import type { RecordReader } from '../../ports/records-api.js';
import type { SourceReader } from '../../ports/source-reader.js';
import type { Identity } from '../../ports/suppa-api.js';
import type { Tables } from '../../ports/tables.js';
import type { Tenant } from '../../ports/tenant-registry.js';
import type { Schemas } from '../schemas/schemas.js';
import type { Session } from '../session/session.js';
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

/**
 * All that an operation may use, made anew for each call. It can read but not write: a write is
 * a step of a plan, which only the executor can send.
 */
export interface CallContext {
  tenant: Tenant;
  shell: Shell;
  session: Session;
  records: RecordReader;
  schemas: Schemas;
  codecs: Codecs;
  files: FileReader;
  /** This machine's files. Over MCP they obey SUPPA_FILE_ROOTS. */
  disk: LocalFiles;
  tables: Tables;
  bookshelf: Bookshelf;
  sources: SourceReader;
  legacy: () => Promise<LegacyApi>;
  /** For reading another tenant, by alias, host or URL. */
  elsewhere: (tenant: string) => Promise<CallContext>;
  /** Calls another operation, which must be one that only reads. */
  read: (
    name: string,
    args?: Record<string, unknown>,
    options?: Pick<RowLimits, 'all'>,
  ) => Promise<Answer>;
  identify: () => Promise<Identity>;
  /** Missing where it is turned off. */
  journal: Journal | undefined;
  /** Whether the entity lists let the caller see this entity. */
  isVisible: (entity: string) => Promise<boolean>;
  /** Whether they hide any. */
  hidesEntities: boolean;
  maxBatchWrites: number;
  /**
   * Waits until no other call is changing these records, and keeps them from it until this call ends.
   * A plan calls it before it reads what it will write back.
   */
  claim: Claims['claim'];
  /** The place of the option that a person picks, where one can be asked. */
  choose: (question: string, options: string[]) => Promise<number | undefined>;
  calendar: Calendar;
  language: string;
  /** SUPPA_LANGS, if it is set. */
  titleLanguages: string[] | undefined;
  limits: RowLimits & { maxChars?: number | undefined };
  signal: AbortSignal | undefined;
  /** Adds a remark beside the answer. */
  note: (text: string) => void;
  showImage: (image: Image) => void;
  embedFile: (file: EmbeddedFile) => void;
  progress: (progress: Progress) => void;
  /** Says that the answer reports a job not fully done, so that the command exits 1. */
  markIncomplete: () => void;
}

/** Remembers a look-up for the length of a call, so that a batch asks once for each value. */
export function oncePerCall<Key extends Array<string | number>, Result>(
  lookUp: (context: CallContext, ...key: Key) => Promise<Result>,
): (context: CallContext, ...key: Key) => Promise<Result> {
  const calls = new WeakMap<CallContext, Map<string, Promise<Result>>>();
  return (context, ...key) => {
    const results = calls.get(context) ?? new Map<string, Promise<Result>>();
    const id = JSON.stringify(key);
    const result = results.get(id) ?? lookUp(context, ...key);
    calls.set(context, results.set(id, result));
    return result;
  };
}
