import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import type { Json } from '../../../../domain/base/json.js';
import type { NoticeCode } from '../../../../domain/base/notices.js';
import type { Legend, Presentation } from '../../../../domain/ports/presentation.js';
import { FACTS_KEY, type CardFacts } from '../card-facts.js';

/** A tool's result, taken apart. It has no facts if the host dropped them. */
export interface Reply {
  text: string;
  value: Json;
  /** What the agent was told beside it. */
  notes: string;
  facts: CardFacts | undefined;
}

const route = z.object({ operation: z.string(), tool: z.string(), isRunner: z.boolean() });

const piece = z.object({ text: z.string(), mark: z.enum(['removed', 'added']).optional() });

const line = z.object({
  label: z.string(),
  now: z.string().nullable(),
  after: z.string().nullable(),
  diff: z.array(piece).optional(),
});

const presentation: z.ZodType<Presentation> = z.object({
  language: z.enum(['en', 'uk']),
  action: z.string(),
  subject: z.string(),
  tenant: z.string(),
  facts: z.array(z.string()),
  sections: z.array(z.object({ title: z.string().nullable(), lines: z.array(line) })),
  sample: z.object({ shown: z.number(), total: z.number(), text: z.string() }).optional(),
  warnings: z.array(z.string()),
});

const legend: z.ZodType<Legend> = z.object({
  subject: z.string(),
  filter: z.array(z.string()),
  columns: z.record(
    z.string(),
    z.object({
      title: z.string(),
      role: z.enum(['label', 'measure', 'detail']).optional(),
      decimals: z.number().optional(),
      values: z.record(z.string(), z.string()).optional(),
    }),
  ),
});

const data = z.record(z.string(), z.json());

const notice = z.object({
  code: z.custom<NoticeCode>(),
  text: z.string(),
  isForPerson: z.boolean(),
  data: data.optional(),
});

const common = z.object({
  version: z.literal(1),
  language: z.string(),
  timeZone: z.string(),
  notices: z.array(notice).default([]),
  isJobsAnswer: z.boolean().optional(),
});

const change = common.extend({
  presentation: presentation.optional(),
  lookUp: z.object({ route, previewId: z.string() }).optional(),
});

const facts: z.ZodType<CardFacts> = z.union([
  common.extend({
    kind: z.enum(['tasks', 'chart']),
    route,
    hasMore: z.boolean(),
    legend: legend.optional(),
  }),
  change.extend({ kind: z.literal('preview'), route, consent: data.optional() }),
  common.extend({
    kind: z.literal('standing'),
    presentation: presentation.optional(),
    nextOffset: z.number().optional(),
    undoRoute: route.optional(),
  }),
  change.extend({
    kind: z.literal('applied'),
    isComplete: z.boolean(),
    undo: z.object({ route, changeId: z.string() }).optional(),
  }),
  common.extend({ kind: z.literal('running'), asking: route, jobId: z.string() }),
  common.extend({ kind: z.literal('failure') }),
  common.extend({ kind: z.literal('nothing') }),
]);

/** Some answers are Markdown or YAML. */
function valueOf(text: string): Json {
  try {
    return z.json().parse(JSON.parse(text));
  } catch {
    return text;
  }
}

export function readReply({ content, _meta }: CallToolResult): Reply {
  const [text = '', notes = ''] = content.flatMap((block) =>
    block.type === 'text' ? block.text : [],
  );
  return {
    text,
    value: valueOf(text),
    notes,
    facts: facts.safeParse(_meta?.[FACTS_KEY]).data,
  };
}
