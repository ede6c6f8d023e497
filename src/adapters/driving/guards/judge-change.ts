import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  identified,
  withoutOld,
  type KnownFinding,
} from '../../../domain/operations/entity-code/changed-findings.js';
import { judgeCode, type CodeVerdict } from '../../../domain/operations/entity-code/judge-code.js';
import type { SourceReader } from '../../../domain/ports/source-reader.js';
import { git } from './git.js';
import { withSourceCopy } from './source-copy.js';

async function blockingIn(root: string, reader: SourceReader): Promise<KnownFinding[]> {
  const application = await reader.read(root);
  const blocking = judgeCode(application, true).findings.filter(({ blocks }) => blocks);
  return identified(blocking, application, (file) => readFileSync(join(root, file), 'utf8'));
}

/** A merge has two, and a first commit none. */
const parentsIn = (repo: string): string[] =>
  ['HEAD', 'MERGE_HEAD'].flatMap(
    (name) => git(repo, ['rev-parse', '--quiet', '--verify', `${name}^{commit}`]) ?? [],
  );

/** What the sources in `root` break that the repository's last commit did not, in whichever file. */
export async function judgeChange(
  repo: string,
  root: string,
  reader: SourceReader,
): Promise<CodeVerdict> {
  const all = await blockingIn(root, reader);
  let findings = all;
  for (const parent of parentsIn(repo)) {
    if (findings.length === 0) break;
    const old = await withSourceCopy(repo, parent, (copy) => blockingIn(copy, reader));
    const lackedThere = new Set(withoutOld(all, old));
    findings = findings.filter((finding) => lackedThere.has(finding));
  }
  const summary = `New in this change: ${findings.length}. There before it, and not listed: ${all.length - findings.length}.`;
  return { passed: findings.length === 0, summary, findings };
}
