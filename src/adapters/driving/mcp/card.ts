import type { Resource, Tool } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { idOf } from '../../../domain/base/json.js';
import type { Notice, NoticeCode } from '../../../domain/base/notices.js';
import type { Answer } from '../../../domain/core/call/answer.js';
import { GET_JOB } from '../../../domain/core/jobs/running-jobs.js';
import { FACTS_KEY, type CardFacts, type Reader, type Route, type Shown } from './card-facts.js';
import { READ, WRITE } from './compact-tools.js';
import { operationOf, type ListedTool } from './listed-tool.js';
import type { Toolbox } from './toolbox.js';

export const UI_EXTENSION = 'io.modelcontextprotocol/ui';

export const CARD: Resource = {
  uri: 'ui://suppa/card.html',
  name: 'Tasks, charts and change previews',
  mimeType: 'text/html;profile=mcp-app',
};

type Listed = Pick<ListedTool, 'tool' | 'card'>;

/** The operation by which a card asks for its state. */
const LOOK_UP = 'get_preview';

const routeShape = z.object({ operation: z.string(), tool: z.string(), isRunner: z.boolean() });

const previews = ({ inputSchema: { properties = {} } }: Tool): boolean =>
  'preview_id' in properties && 'confirm' in properties;

const isCalledByCard = (tool: Tool): boolean =>
  previews(tool) || tool.name === WRITE.name || tool.name === READ.name;

const hasCard = ({ tool, card }: Listed): boolean => card !== undefined || isCalledByCard(tool);

/** Whether a card reads this tool's answer. */
export const feedsCard = (listed: Listed): boolean =>
  hasCard(listed) || [LOOK_UP, GET_JOB].includes(operationOf(listed.tool.name));

/** For a host that supports MCP Apps. The text of an answer is the same without it. */
export function withCard(listed: Listed): Tool {
  const { tool } = listed;
  if (!hasCard(listed)) return tool;
  // Unless it is told otherwise, a host lets both the model and the card call a tool.
  const ui = { resourceUri: CARD.uri, ...(!isCalledByCard(tool) && { visibility: ['model'] }) };
  return { ...tool, _meta: { ui } };
}

const noticeIn = ({ notices }: Answer, code: NoticeCode): Notice | undefined =>
  notices.findLast((notice) => notice.code === code);

function changeShown(toolbox: Toolbox, route: Route, answer: Answer): Shown {
  const { presentation, changeId, preview, complete } = answer;
  const [asking, undoing] = [toolbox.routeTo(LOOK_UP), toolbox.routeTo('undo')];
  const lookUp = asking && preview && { route: asking, previewId: preview.id };
  if (preview?.state === 'empty') return { kind: 'preview', route, presentation };
  if (preview?.state === 'open') {
    const consent = { confirm: true, preview_id: preview.id };
    return { kind: 'preview', route, presentation, lookUp, consent };
  }
  const canUndo = changeId !== undefined && noticeIn(answer, 'change')?.data?.can_undo === true;
  const undo = canUndo && undoing ? { route: undoing, changeId } : undefined;
  return { kind: 'applied', isComplete: complete, presentation, lookUp, undo };
}

/** What the card makes of an operation's answer. */
export function shownOf(toolbox: Toolbox, called: Route | undefined, answer: Answer): Shown {
  const { job } = answer;
  const [route, asking] = [job ? routeShape.parse(job.origin) : called, toolbox.routeTo(GET_JOB)];
  if (job?.isRunning && asking) return { kind: 'running', asking, jobId: job.id };
  if (!route) return { kind: 'nothing' };
  const listed = toolbox.offered(route.operation);
  if (listed && previews(listed.tool)) return changeShown(toolbox, route, answer);
  const more = noticeIn(answer, 'more_rows');
  if (route.operation === LOOK_UP) {
    const nextOffset = idOf(more?.data?.next_offset);
    const undoRoute = toolbox.routeTo('undo');
    return { kind: 'standing', presentation: answer.presentation, nextOffset, undoRoute };
  }
  if (!listed?.card) return { kind: 'nothing' };
  // A section of an answer that is cut says so by itself.
  const hasMore = answer.notices.some(({ code, data }) => code === 'more_rows' && !data?.section);
  return { kind: listed.card, route, hasMore, legend: answer.legend };
}

/** A card shows the notices for a person, and reads those on a section's rows. */
export function cardMeta(
  reader: Reader,
  shown: Shown,
  all: Notice[],
  isJobsAnswer: boolean,
): Record<string, CardFacts> {
  const notices = all.filter(({ isForPerson, data }) => isForPerson || data?.section);
  return {
    [FACTS_KEY]: {
      version: 1,
      ...reader,
      ...shown,
      notices,
      ...(isJobsAnswer && { isJobsAnswer }),
    },
  };
}
