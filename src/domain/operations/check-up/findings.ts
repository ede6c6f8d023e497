import { SuppaError } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import { clip } from '../../base/text/quote.js';

export const SEVERITIES = ['serious', 'warning', 'info'] as const;

/** Each check, with the severity of what it finds. */
export const CHECKS = {
  deleted_links: 'warning',
  empty_required: 'serious',
  duplicates: 'warning',
  deleted_assignees: 'serious',
  no_workflow: 'warning',
  unused_fields: 'info',
  broken_forms: 'serious',
  broken_automations: 'serious',
  failing_runs: 'serious',
  unpublished: 'info',
  no_title: 'warning',
  not_searchable: 'info',
  public: 'warning',
} as const;

export type Check = keyof typeof CHECKS;

const MOST_EXAMPLES = 3;

/** What is wrong, where, and the call that mends it. `<…>` in that stands for the administrator's choice. */
export type Flaw = {
  check: Check;
  entity: string;
  field?: string;
  problem: string;
  mend: { operation: string; arguments: JsonObject };
};

export type Finding = Omit<Flaw, 'mend'> & {
  mend: string;
  severity: (typeof SEVERITIES)[number];
  count: number;
  examples: string[];
};

export class Findings {
  readonly notChecked: { what: string; reason: string }[] = [];
  private readonly found = new Map<string, Finding>();

  constructor(private readonly checks: readonly Check[] | undefined) {}

  wants(...some: Check[]): boolean {
    return some.some((check) => this.checks?.includes(check) ?? true);
  }

  /** Counts one more case of the flaw. */
  add(flaw: Flaw, example?: string): void {
    if (!this.wants(flaw.check)) return;
    const key = [flaw.check, flaw.entity, flaw.field, flaw.problem].join();
    const finding = this.found.get(key) ?? {
      severity: CHECKS[flaw.check],
      ...flaw,
      mend: `${flaw.mend.operation} ${JSON.stringify(flaw.mend.arguments)}`,
      count: 0,
      examples: [],
    };
    this.found.set(key, finding);
    finding.count += 1;
    if (example !== undefined && finding.examples.length < MOST_EXAMPLES)
      finding.examples.push(clip(example, 200));
  }

  /** What the tenant refuses is named, and stops no other check. */
  async attempt(what: string, work: () => Promise<void>): Promise<void> {
    await work().catch((error: unknown) => {
      if (
        !(error instanceof SuppaError) ||
        ['cancelled', 'not_signed_in', 'invalid_setting'].includes(error.code)
      )
        throw error;
      this.notChecked.push({ what, reason: error.message });
    });
  }

  /** The gravest first. */
  list(): Finding[] {
    const keyOf = ({ severity, check, entity, field = '' }: Finding): string =>
      [SEVERITIES.indexOf(severity), check, entity, field].join();
    return [...this.found.values()].sort((a, b) => keyOf(a).localeCompare(keyOf(b), 'en'));
  }
}
