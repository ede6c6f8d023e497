import { invalidArgument } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import type { ReadContext } from '../../core/call/call-context.js';
import type { FormEntity } from './entity-checks.js';
import type { FormFinding } from './layout-checks.js';

interface Layout {
  elements: Json;
  columns?: number | undefined;
  entity?: FormEntity | undefined;
}

/** Refuses a layout with errors, but for those that it had before: a form made elsewhere must stay editable. */
export async function assertSound(
  { note }: ReadContext,
  next: Layout,
  before: Layout = { elements: [] },
): Promise<void> {
  const { judgeLayout } = await import('./layout-checks.js');
  const [old, verdict] = [
    judgeLayout(before.elements, before.columns, next.entity),
    judgeLayout(next.elements, next.columns, next.entity),
  ];
  const known = new Set([...old.errors, ...old.warnings].map(({ message }) => message));
  const lines = (findings: FormFinding[]): string[] =>
    findings
      .filter(({ message }) => !known.has(message))
      .slice(0, 10)
      .map(({ code, path, message, fix }) => `${code} at ${path}. ${message} ${fix}`);
  const errors = lines(verdict.errors);
  if (errors.length > 0)
    throw invalidArgument(
      `The form gate refused the layout. ${errors.join(' ')}`,
      'validate_form_schema lists every finding.',
    );
  for (const line of lines(verdict.warnings)) note(forAgent('risk', line));
}
