import * as z from 'zod';
import { SuppaError } from '../../base/errors.js';
import { fromBase64, toBase64 } from '../../base/text/base64.js';
import type { Legend, Presentation } from '../../ports/presentation.js';
import type { Answer, EmbeddedFile, Image } from '../call/answer.js';
import { jsonValue } from '../call/argument-types.js';
import { keptFailure, keptNotice } from '../previews/kept-formats.js';

const VERSION = 1;

/** For what this product alone wrote, and the job's seal has kept whole. */
const own = <Value>(): z.ZodType<Value> => z.custom<Value>((value) => typeof value === 'object');

const answer: z.ZodType<Omit<Answer, 'notes'>> = z.object({
  value: jsonValue,
  notices: z.array(keptNotice),
  complete: z.boolean(),
  nextOffset: z.number().optional(),
  changeId: z.string().optional(),
  preview: z.object({ id: z.string(), state: z.enum(['open', 'empty', 'applied']) }).optional(),
  images: z.array(own<Image>()).optional(),
  files: z.array(own<EmbeddedFile>()).optional(),
  presentation: own<Presentation>().optional(),
  legend: own<Legend>().optional(),
});

const question = z.object({
  number: z.number(),
  text: z.string(),
  /** Those of a choice. Without them it asks for approval. */
  options: z.array(z.string()).optional(),
  change: z
    .object({ presentation: own<Presentation>(), previewId: z.string(), offersAll: z.boolean() })
    .optional(),
});

const job = z.object({
  operation: z.string(),
  /** A digest of the operation and its arguments, which a repeat of the call shares. */
  call: z.string(),
  /** What the adapter that started it wants back with its answer. */
  origin: jsonValue,
  /** When its process last gave a sign of life. */
  beat: z.number(),
  progress: z
    .object({ done: z.number(), total: z.number().optional(), message: z.string() })
    .optional(),
  /** Set before its first write. */
  writing: z.object({ changeId: z.string().optional() }).optional(),
  question: question.optional(),
  answer: answer.optional(),
  failure: keptFailure.extend({ changeId: z.string().optional() }).optional(),
});

/** What a person said, or why they said nothing. */
export const replyShape = z.object({
  verdict: z.boolean().or(z.literal('show all')).optional(),
  choice: z.number().optional(),
  error: z.string().optional(),
});

export type Job = z.output<typeof job>;
export type Question = z.output<typeof question>;
export type Reply = z.output<typeof replyShape>;

const JOB_ID = /^job-([\da-z]{1,9})-[\da-f]{32}$/;

export const newJobId = (now: Date): string =>
  `job-${now.getTime().toString(36)}-${crypto.randomUUID().replaceAll('-', '')}`;

/** Nothing, if it is no job's id. */
export function startOfJob(id: string): Date | undefined {
  const [, time] = JOB_ID.exec(id) ?? [];
  return time === undefined ? undefined : new Date(parseInt(time, 36));
}

async function keyOf(id: string): ReturnType<typeof crypto.subtle.importKey> {
  const bytes = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(`key of ${id}`));
  return crypto.subtle.importKey('raw', bytes, 'AES-GCM', false, ['encrypt', 'decrypt']);
}

/** An answer may hold encrypted values, so it is sealed with the job's id, which only its caller has. */
export async function sealedJob(id: string, content: Job): Promise<string> {
  const iv = crypto.getRandomValues(new Uint8Array(12));
  const plain = new TextEncoder().encode(JSON.stringify(content));
  const sealed = await crypto.subtle.encrypt({ name: 'AES-GCM', iv }, await keyOf(id), plain);
  return JSON.stringify({
    version: VERSION,
    iv: toBase64(iv),
    job: toBase64(new Uint8Array(sealed)),
  });
}

export async function openedJob(id: string, text: string): Promise<Job> {
  const kept: unknown = JSON.parse(text);
  const { version } = z.object({ version: z.number() }).parse(kept);
  if (version > VERSION)
    throw new SuppaError(
      'invalid_setting',
      `A newer release keeps that job, in version ${version}.`,
      'Upgrade this program.',
    );
  const parts = z.object({ iv: z.string(), job: z.string() }).parse(kept);
  const [iv, sealed] = [fromBase64(parts.iv, 'A job'), fromBase64(parts.job, 'A job')];
  const plain = await crypto.subtle.decrypt({ name: 'AES-GCM', iv }, await keyOf(id), sealed);
  return job.parse(JSON.parse(new TextDecoder().decode(plain)));
}
