import type { Json, JsonObject } from '../base/json.js';
import type { Listing } from './listing.js';
import type { Row } from './records-api.js';

export type GraphNode = JsonObject & { id: string; type: string; parameters: JsonObject };

/** From a named output of one node, such as a branch of an `if`, to a numbered input of another. */
export type GraphEdge = JsonObject & {
  source: string;
  output: string;
  target: string;
  input: number;
};

export type Graph = { nodes: GraphNode[]; edges: GraphEdge[]; settings?: Json | undefined };

export type AutomationSummary = {
  id: number;
  name: string;
  description: string | null;
  active: boolean;
  updatedAt: string | null;
  publishedAt: string | null;
};

export interface Automation {
  summary: AutomationSummary;
  /** Missing where the stored graph has a shape that no source shows. */
  draft: Graph | undefined;
  /** Empty before the first publishing. */
  published: Graph | undefined;
  /** For the codec alone, which keeps what it does not understand. */
  stored: Row;
}

export interface AutomationChanges {
  name?: string | undefined;
  description?: string | undefined;
  active?: boolean | undefined;
  draft?: Graph | undefined;
}

export type RunDetails = { steps: JsonObject[]; triggerPayload: Json; isWithheld: boolean };

export interface AutomationCodec {
  summaries(active?: boolean): Listing<AutomationSummary>;
  /** The most recently changed first. */
  automations(): Listing<Automation>;
  /** The newest first. */
  runs(of?: { automationId: number; statuses: string[] | undefined }): Listing<Row>;
  runDetails(runId: number): Listing<RunDetails>;
  /** The columns that make these changes. With no `old` automation, those of a new one. */
  row(changes: AutomationChanges, old?: Automation): JsonObject;
  /** The columns that make the draft the version that runs. Inferred: no source shows publishing. */
  publishedRow(automation: Automation, time: string): JsonObject;
}

export type NodeType = {
  type: string;
  trigger: boolean;
  required: string[];
  /** In a catalogue, what each parameter takes. Otherwise an example of each. */
  parameters: Json;
  label?: string | undefined;
  description?: string | undefined;
  credentials?: Json | undefined;
};
