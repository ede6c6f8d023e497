import { Refusal } from '../refusal.js';
import type { Row, Table, Values } from '../store/table.js';
import type { Session } from '../store/tenant.js';

/** Gives the values that the platform derives from a write, or refuses it. */
type Rule = (session: Session, draft: Row, stored: Row | undefined) => Values;

const CHARACTERS: Record<string, string> = {
  nbsp: ' ',
  amp: '&',
  lt: '<',
  gt: '>',
  quot: '"',
  '#39': "'",
};

function withoutMarkup(html: string): string {
  return html
    .replace(/<br\s*\/?>|<\/(?:p|li|div|h\d)>/g, '\n')
    .replace(/<[^<>]*>/g, '')
    .replace(/&(nbsp|amp|lt|gt|quot|#39);/g, (whole, name: string) => CHARACTERS[name] ?? whole)
    .trim();
}

function isClosedStage({ tenant }: Session, stageId: unknown): boolean {
  const stage = tenant.table('StageWorkflows').get(stageId);
  const status = tenant.table('Enums').get(stage?.status)?.value;
  return status === 'completed' || status === 'cancelled';
}

const identifyTask: Rule = ({ userId }, { id, author }, stored) =>
  stored ? {} : { shortID: 1000 + id, shortUID: `T-${1000 + id}`, author: author ?? userId };

const describeTask: Rule = (_session, { htmlDescription }, stored) => {
  if (htmlDescription === (stored?.htmlDescription ?? null)) return {};
  return {
    plainDescription: typeof htmlDescription === 'string' ? withoutMarkup(htmlDescription) : null,
  };
};

// Nothing checks that the stage belongs to the task's workflow: the platform is not known to.
const followStage: Rule = (session, draft, stored) => {
  const isClosed = isClosedStage(session, draft.stage);
  if (isClosed === isClosedStage(session, stored?.stage)) return {};
  if (!isClosed) return { closedAt: null, closedBy: null };
  return { closedAt: session.tenant.timestamp(), closedBy: session.userId };
};

const nameUser: Rule = (_session, { firstName, lastName }) => ({
  fullName: [firstName, lastName].filter((part) => typeof part === 'string').join(' '),
});

const respectLock: Rule = ({ userId }, _draft, stored) => {
  if (stored && stored.lockedBy !== null && stored.lockedBy !== userId) {
    throw new Refusal(409, 'The form is being edited by another user');
  }
  return {};
};

const RULES = new Map<string, Rule[]>([
  ['Tasks', [identifyTask, describeTask, followStage]],
  ['Users', [nameUser]],
  ['Forms', [respectLock]],
]);

export function applyRules(session: Session, table: Table, draft: Row): Row {
  const stored = table.get(draft.id);
  for (const rule of RULES.get(table.entity.name) ?? []) {
    Object.assign(draft, rule(session, draft, stored));
  }
  return draft;
}
