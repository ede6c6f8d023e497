import type { Resource, Tool } from '@modelcontextprotocol/sdk/types.js';
import { objectOr, type JsonObject } from '../../../domain/base/json.js';
import type { Answer } from '../../../domain/core/call/answer.js';
import { FACTS_KEY, type CardFacts, type Reader, type Route, type Shown } from './card-facts.js';
import { READ, WRITE } from './compact-tools.js';
import type { ListedTool } from './listed-tool.js';
import type { Toolbox } from './toolbox.js';

export const UI_EXTENSION = 'io.modelcontextprotocol/ui';

export const CARD: Resource = {
  uri: 'ui://suppa/card.html',
  name: 'Tasks, charts and change previews',
  mimeType: 'text/html;profile=mcp-app',
};

type Listed = Pick<ListedTool, 'tool' | 'card'>;

const previews = ({ inputSchema: { properties = {} } }: Tool): boolean =>
  'preview_id' in properties || 'dry_run' in properties;

const isCalledByCard = (tool: Tool): boolean => previews(tool) || tool.name === WRITE.name;

export const hasCard = ({ tool, card }: Listed): boolean =>
  card !== undefined || tool.name === READ.name || isCalledByCard(tool);

/** For a host that supports MCP Apps. The text of an answer is the same without it. */
export function withCard(listed: Listed): Tool {
  const { tool } = listed;
  if (!hasCard(listed)) return tool;
  // Unless it is told otherwise, a host lets both the model and the card call a tool.
  const ui = { resourceUri: CARD.uri, ...(!isCalledByCard(tool) && { visibility: ['model'] }) };
  return { ...tool, _meta: { ui } };
}

function consentTo({ preview_id, dry_run }: JsonObject): JsonObject | undefined {
  if (typeof preview_id === 'string') return { confirm: true, preview_id };
  return dry_run === true ? { dry_run: false } : undefined;
}

function changeShown(toolbox: Toolbox, route: Route, answer: Answer): Shown {
  const { presentation, changeId, notes, complete } = answer;
  const consent = consentTo(objectOr(answer.value));
  if (presentation ?? consent) return { kind: 'preview', route, presentation, consent };
  // The note of a change that cannot be undone goes on to say why.
  const isUndoable = changeId && notes.includes(`change_id: ${changeId}`);
  const undo = toolbox.routeTo('undo');
  return {
    kind: 'applied',
    isComplete: complete,
    ...(isUndoable && undo && { undo: { route: undo, changeId } }),
  };
}

/** What the card makes of an operation's answer. */
export function shownOf(toolbox: Toolbox, route: Route, answer: Answer): Shown {
  const listed = toolbox.offered(route.operation);
  if (listed && previews(listed.tool)) return changeShown(toolbox, route, answer);
  if (!listed?.card) return { kind: 'nothing' };
  // A list that is not paged has no next offset, and only a note says that it was cut.
  const hasMore =
    answer.nextOffset !== undefined ||
    answer.notes.some((note) => /^Only \d+ of \d+ rows/.test(note));
  return { kind: listed.card, route, hasMore };
}

export const cardMeta = (reader: Reader, shown: Shown): Record<string, CardFacts> => ({
  [FACTS_KEY]: { version: 1, ...reader, ...shown },
});
