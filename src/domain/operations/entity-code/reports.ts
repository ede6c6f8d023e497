import type { Json, JsonObject } from '../../base/json.js';
import { digestOf } from '../../base/text/digest.js';
import type { CodeVerdict } from './judge-code.js';

export const REPORTS = ['json', 'text', 'gitlab'] as const;

export function textReport({ findings, summary }: CodeVerdict): string {
  const lines = findings.map(({ file, line, column, code, severity, blocks, message, fix }) => {
    const label =
      severity === 'violation' ? `rule violation${blocks ? '' : ', demoted'}` : severity;
    return `${file}:${line}:${column} ${code} [${label}] ${message}. ${fix}`;
  });
  return `${[...lines, summary].join('\n')}\n`;
}

/** GitLab's code-quality report. A fingerprint leaves the line out, so that moved code is no new finding. */
function gitlabReport({ findings }: CodeVerdict): Promise<JsonObject[]> {
  const seen = new Map<string, number>();
  return Promise.all(
    findings.map(async ({ file, line, code, blocks, message, fix }) => {
      const identity = `${file} ${code} ${message}`;
      seen.set(identity, (seen.get(identity) ?? 0) + 1);
      const fingerprint = await digestOf(`${identity} ${seen.get(identity) ?? 0}`);
      return {
        description: `${message}. ${fix}`,
        check_name: code,
        fingerprint,
        severity: blocks ? 'major' : 'info',
        location: { path: file, lines: { begin: line } },
      };
    }),
  );
}

export async function reportOf(
  verdict: CodeVerdict,
  report: (typeof REPORTS)[number],
): Promise<Json> {
  return report === 'json'
    ? verdict
    : report === 'text'
      ? textReport(verdict)
      : gitlabReport(verdict);
}
