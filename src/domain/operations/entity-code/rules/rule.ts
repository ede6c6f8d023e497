import type { Spot } from '../../../ports/source-reader.js';
import type { CodeEntity, CodeField, CodeModel } from '../code-model.js';

export type Severity = 'error' | 'violation' | 'advisory';

/** Where a rule is broken, and by what. */
export type Hit = [at: Spot, subject: string];

export interface Rule {
  code: string;
  severity: Severity;
  message: string;
  fix: string;
  find: (model: CodeModel) => Hit[];
}

const ruleOf =
  (severity: Severity) =>
  (code: string, message: string, fix: string, find: Rule['find']): Rule => ({
    code,
    severity,
    message,
    fix,
    find,
  });

export const errorRule = ruleOf('error');
export const violationRule = ruleOf('violation');
export const advisoryRule = ruleOf('advisory');

export const atField = ({ at, owner, name }: CodeField): Hit => [
  at,
  `${owner.source.name}.${name}`,
];
export const atEntity = ({ source }: CodeEntity): Hit => [source.at, source.name];
