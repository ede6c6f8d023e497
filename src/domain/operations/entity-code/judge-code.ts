import type { Application, Spot } from '../../ports/source-reader.js';
import { CodeModel } from './code-model.js';
import { APPLICATION_RULES } from './rules/application-rules.js';
import { COLUMN_RULES } from './rules/column-rules.js';
import { ENTITY_KIND_RULES } from './rules/entity-kind-rules.js';
import { NAME_RULES } from './rules/name-rules.js';
import { OPTION_RULES } from './rules/option-rules.js';
import { RELATION_RULES } from './rules/relation-rules.js';
import type { Severity } from './rules/rule.js';
import { SEED_RULES } from './rules/seed-rules.js';

export const RULES = [
  ...OPTION_RULES,
  ...NAME_RULES,
  ...COLUMN_RULES,
  ...RELATION_RULES,
  ...ENTITY_KIND_RULES,
  ...SEED_RULES,
  ...APPLICATION_RULES,
].sort((a, b) => a.code.localeCompare(b.code, 'en'));

export type CodeFinding = Spot & {
  code: string;
  severity: Severity;
  blocks: boolean;
  message: string;
  fix: string;
};

export type CodeVerdict = { passed: boolean; summary: string; findings: CodeFinding[] };

export function judgeCode(application: Application, strict: boolean): CodeVerdict {
  const model = new CodeModel(application);
  const all = RULES.flatMap(({ code, severity, message, fix, find }) =>
    find(model).map(([at, subject]) => ({
      ...at,
      code,
      severity,
      blocks: severity === 'error' || (strict && severity === 'violation'),
      message: `${message}: ${subject}`,
      fix,
    })),
  );
  // An inherited field is met once for each heir.
  const findings = [...new Map(all.map((one) => [JSON.stringify(one), one])).values()].sort(
    (a, b) =>
      Number(b.blocks) - Number(a.blocks) || a.file.localeCompare(b.file, 'en') || a.line - b.line,
  );
  const count = (severity: Severity): number =>
    findings.filter((one) => one.severity === severity).length;
  const summary = [
    `${model.entities.length} entities, ${model.seeds.length} seeds: ${count('error')} errors, ${count('violation')} rule violations, ${count('advisory')} advisories.`,
    `Option names are from ${application.sdk?.columnOptions ? 'the installed @suppa/sdk' : 'our own table'}.`,
    ...(!strict && count('violation') > 0
      ? ['The violations are demoted, so this is NOT a clean run.']
      : []),
  ];
  return { passed: !findings.some(({ blocks }) => blocks), summary: summary.join(' '), findings };
}
