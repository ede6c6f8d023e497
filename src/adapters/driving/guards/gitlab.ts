import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isMap, isNode, isScalar, isSeq, parseDocument, stringify } from 'yaml';
import * as z from 'zod';
import { refusal } from './refusal.js';
import { GITLAB_JOB_FILE, gitlabJobText } from './texts.js';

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

/** GitLab rejects the whole pipeline when one job names a stage that it lacks. */
function stageIn(pipeline: string): string {
  const document = parseDocument(split(pipeline)[1]);
  const { stages, include } = pipelineShape.parse(document.toJS({ maxAliasCount: -1 }) ?? {});
  // An included file may set the stages, and only .pre and .post are always there.
  if (!stages) return include ? '.pre' : 'test';
  return stages.includes('test') ? 'test' : (stages.find((one) => !one.startsWith('.')) ?? '.pre');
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
