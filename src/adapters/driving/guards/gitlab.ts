import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isMap, isNode, isScalar, isSeq, parseDocument, stringify } from 'yaml';
import * as z from 'zod';
import { refusal } from './refusal.js';
import { GITLAB_JOB, GITLAB_JOB_FILE, gitlabJobText } from './texts.js';

const INSTALLS: [lockfile: string, command: string][] = [
  ['package-lock.json', 'npm ci --ignore-scripts'],
  ['pnpm-lock.yaml', 'corepack pnpm install --frozen-lockfile --ignore-scripts'],
  ['.yarnrc.yml', 'corepack yarn install --immutable --mode=skip-build'],
  ['yarn.lock', 'yarn install --frozen-lockfile --ignore-scripts'],
];

/** A pipeline with inputs opens with a document of its own, which must stay as it is. */
function split(text: string): [header: string, body: string] {
  const header = /^spec:[^]*?^---.*\r?\n/m.exec(text);
  const length = header ? header.index + header[0].length : 0;
  return [text.slice(0, length), text.slice(length)];
}

const pipelineShape = z
  .object({ stages: z.array(z.string()).optional(), include: z.unknown().optional() })
  .catch({ include: true });

const contentOf = (pipeline: string): unknown =>
  parseDocument(split(pipeline)[1]).toJS({ maxAliasCount: -1 }) ?? {};

/** GitLab rejects the whole pipeline when one job names a stage that it lacks. */
function stageIn(pipeline: string): string {
  const { stages, include } = pipelineShape.parse(contentOf(pipeline));
  // An included file may set the stages, and only .pre and .post are always there.
  if (!stages) return include ? '.pre' : 'test';
  return stages.includes('test') ? 'test' : (stages.find((one) => !one.startsWith('.')) ?? '.pre');
}

const ON_PUSH = [{ if: '$CI_COMMIT_BRANCH' }, { if: '$CI_COMMIT_TAG' }];
const ON_MERGE_REQUEST = { if: '$CI_PIPELINE_SOURCE == "merge_request_event"' };

/**
 * Where no other job runs for merge requests, ours would start a pipeline that holds it alone. GitLab
 * would then let that one decide the merge, and not the branch's with the project's tests.
 */
function runsOnPushOnly(pipeline: string): boolean {
  const content = contentOf(pipeline);
  const hasOtherFiles = [pipelineShape.parse(content).include ?? []]
    .flat()
    .some((file) => !JSON.stringify(file).includes(GITLAB_JOB_FILE));
  const text = JSON.stringify(content);
  return !hasOtherFiles && text.includes('"script":') && !/"rules":|merge_request/.test(text);
}

const jobShape = z.object({ [GITLAB_JOB]: z.record(z.string(), z.unknown()) });

/** A job without rules is left out of merge-request pipelines. Conditions of the user's own stay. */
export function withRules(text: string, pipeline: string): string {
  const document = parseDocument(text);
  const job = jobShape.safeParse(document.toJS()).data?.[GITLAB_JOB];
  if (!job || document.errors.length > 0) return text;
  const conditions = job.rules ?? job.only ?? job.except ?? job.extends;
  if (conditions !== undefined && !isDeepStrictEqual(conditions, ON_PUSH)) return text;
  const rules = runsOnPushOnly(pipeline) ? ON_PUSH : [ON_MERGE_REQUEST, ...ON_PUSH];
  if (isDeepStrictEqual(conditions, rules)) return text;
  document.setIn([GITLAB_JOB, 'rules'], document.createNode(rules));
  return document.toString({ lineWidth: 0 });
}

export function jobFor(repo: string, pipeline: string): string {
  const install = INSTALLS.find(([lockfile]) => existsSync(join(repo, lockfile)))?.[1];
  return gitlabJobText(
    stringify(stageIn(pipeline)).trim(),
    install ?? 'npm install --ignore-scripts',
  );
}

export function withInclude(text: string, path: string): string {
  const [header, body] = split(text);
  const document = parseDocument(body);
  const [present, ours] = [document.get('include', true), { local: GITLAB_JOB_FILE }];
  // Not the whole text, where it may be only a comment.
  if (isNode(present) && JSON.stringify(present).includes(GITLAB_JOB_FILE)) return text;
  if (document.errors.length > 0) throw refusal(`${path} is not one valid YAML document.`);
  if (present === undefined && !(isMap(document.contents) && document.contents.flow))
    return `${text}${text === '' ? '' : '\n'}include:\n  - local: ${GITLAB_JOB_FILE}\n`;
  const isEmpty = present === undefined || (isScalar(present) && present.value === null);
  if (isSeq(present)) present.add(ours);
  else document.set('include', document.createNode(isEmpty ? [ours] : [present, ours]));
  return header + document.toString({ lineWidth: 0 });
}
