import type { Wording } from '../base/notices.js';
import type { Builder } from './builder-api.js';
import type { Credential } from './credential-store.js';
import type { FileReader, FileWriter } from './files-api.js';
import type { RecordReader, RecordWriter } from './records-api.js';
import type { SchemaReader } from './schema-api.js';
import type { Tenant } from './tenant-registry.js';

export interface Identity {
  /** An integrator key stands for no person, and sees no tasks, projects or workflows. */
  kind: 'user' | 'integrator';
  /** Differs between callers and reveals no secret. */
  key: string;
  /** The account that a person's token names. */
  account?: string | undefined;
}

/** What works without a token. */
export interface Entrance {
  /** Trades an ID token, which Google made for `clientId`, for the tenant's own tokens. */
  exchangeGoogleToken: (idToken: string, clientId: string) => Promise<Credential>;
  /** Fails unless something that behaves like a tenant answers. */
  knock(): Promise<void>;
}

/** One tenant, as one caller sees it during one call. */
export interface SuppaApi {
  identify(): Promise<Identity>;
  records: RecordReader & RecordWriter;
  schema: SchemaReader;
  files: FileReader & FileWriter;
  builder: Builder;

  entrance: Entrance;
}

export interface CallScope {
  tenant: Tenant;
  /** The token to use, in place of any that is stored. It is never renewed. */
  token?: string | undefined;
  signal: AbortSignal | undefined;
  /** While a batch runs, a rate limit is waited out until `signal` aborts. */
  batch?: { isRunning: boolean; signal: AbortSignal | undefined } | undefined;
  /** Adds a remark to the call's answer, such as that a request rested on an assumption. */
  note: (notice: Wording) => void;
}

/** Opening sends nothing, so an operation that needs no tenant costs none. */
export interface SuppaConnector {
  open(scope: CallScope): Promise<SuppaApi>;
}
