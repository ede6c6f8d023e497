import { invalidArgument } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import { fold } from '../../base/text/names.js';
import { nearestHint } from '../../base/text/nearest.js';
import { quote } from '../../base/text/quote.js';
import { flag, shortText } from '../../core/call/argument-types.js';
import type { FileContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { COMMON_PROPS, ELEMENT_TYPES } from './element-types.js';
import { laidOut } from './layout.js';
import { learnElements, type Learnt } from './learn-elements.js';
import { TEMPLATES } from './templates.js';

const TOPIC_FILE = /^skills\/suppa-form-v2\/references\/(.+)\.md$/;

async function topicsOf({ bookshelf }: FileContext): Promise<Map<string, string>> {
  const files = ((await bookshelf.read('manual')) ?? []).filter(({ path }) =>
    TOPIC_FILE.test(path),
  );
  return new Map(files.map(({ path, text }) => [path.replace(TOPIC_FILE, '$1'), text]));
}

function entryOf(type: string, learnt: Learnt | undefined): JsonObject {
  const [known, seen] = [ELEMENT_TYPES.get(type), learnt?.get(type)];
  return {
    type,
    source: known ? 'documented' : 'tenant',
    ...known,
    learned_props: Object.keys(seen?.props ?? {}).length > 0 ? seen?.props : undefined,
    seen_in_forms: seen?.forms.slice(0, 10),
  };
}

function pick<Entry>(entries: Map<string, Entry>, name: string, what: string): Entry {
  const found = [...entries].find(([key]) => fold(key) === fold(name));
  if (found) return found[1];
  throw invalidArgument(
    `No ${what} ${quote(name)} is known.${nearestHint(name, [...entries.keys()])}`,
    'form_kb with no argument lists them.',
  );
}

export const formKb = defineOperation({
  name: 'form_kb',
  summary:
    'Look up form element types, topics and templates. With no argument, list them. It needs no tenant unless learn is set.',
  toolset: 'forms',
  effect: 'read',
  example: {},
  input: {
    element_type: shortText.optional(),
    topic: shortText.optional(),
    template: shortText.optional(),
    learn: flag("Add what the tenant's own forms use"),
  },
  async run({ element_type, topic, template, learn }, context): Promise<JsonObject> {
    const learnt = learn ? await learnElements(context) : undefined;
    const types = new Map(
      [...new Set([...ELEMENT_TYPES.keys(), ...(learnt?.keys() ?? [])])].map((type) => [
        type,
        entryOf(type, learnt),
      ]),
    );
    const topics = await topicsOf(context);
    if ((element_type ?? topic ?? template) === undefined) {
      const names = (source: string): string[] =>
        [...types].filter(([, entry]) => entry.source === source).map(([type]) => type);
      const learned = [...types.values()].filter(
        (entry) => entry.source === 'tenant' || entry.learned_props !== undefined,
      );
      return {
        element_types: names('documented'),
        ...(learn && { learned }),
        topics: [...topics.keys()],
        templates: [...TEMPLATES.keys()],
      };
    }
    return {
      element: element_type && {
        ...pick(types, element_type, 'element type'),
        common_props: COMMON_PROPS,
      },
      topic: topic && pick(topics, topic, 'topic'),
      template: template && laidOut(pick(TEMPLATES, template, 'template'), 2),
    };
  },
});
