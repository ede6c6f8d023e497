import { textAt, type JsonObject } from '../../base/json.js';

/** A prop's allowed values, or words on what it takes. */
export type Props = Record<string, string[] | string>;

export type ElementType = {
  kind: 'input' | 'display' | 'container';
  /** Missing for a type that is known by name only. */
  props?: Props;
};

export const COMMON_PROPS: Props = {
  id: 'A UUID, unique in the form',
  name: "Unique in the form; for an input, its field's name",
  type: 'An element type',
  fieldId: "The name of the entity's field; the element's own name by default",
  label: '{en, uk}',
  position: '{lg, sm, default}, each {x, y} from 1',
  columns: '{lg: {container: columns spanned}}',
  rows: '{lg: {container: rows spanned}}',
  rules: 'See the topic rules',
  conditions: 'See the topic conditions',
  disabled: 'true or false',
  hidden: 'true or false',
  description: 'A hint',
  placeholder: 'Shown while it is empty',
};

const CHOICES: Props = {
  items: 'See the topic selects',
  options: '{multiple, valueIsObject, usePreLoadItemsFunction}',
};
const NESTED: Props = { schema: 'A list of elements' };

const each = (names: string, type: ElementType): [string, ElementType][] =>
  names.split(/\s+/).map((name) => [name, type]);

/** The documented types. The platform has more, which `form_kb` can learn from a tenant's forms. */
export const ELEMENT_TYPES = new Map<string, ElementType>([
  [
    'text',
    { kind: 'input', props: { inputType: ['text', 'number', 'email', 'phone', 'password'] } },
  ],
  ['date', { kind: 'input', props: { typeDate: ['date', 'dateTime', 'time'] } }],
  ['checkbox', { kind: 'input', props: { mode: 'How it is shown' } }],
  ...each('textarea richtext toogle signature json icon ucidPrefix table', {
    kind: 'input',
    props: {},
  }),
  ...each('select radio', { kind: 'input', props: CHOICES }),
  [
    'userSelect',
    { kind: 'input', props: { ...CHOICES, additionalRequestFields: 'More fields of each person' } },
  ],
  ['files', { kind: 'input', props: { options: '{multiple}' } }],
  ['static', { kind: 'display', props: { content: 'Its text', tag: 'An HTML tag, such as h2' } }],
  [
    'button',
    {
      kind: 'display',
      props: {
        buttonLabel: 'Its text',
        submit: 'true or false',
        color: 'A colour',
        variant: 'A style',
      },
    },
  ],
  ...each('image iFrameWidget', { kind: 'display', props: { src: 'An address' } }),
  [
    'widget',
    { kind: 'display', props: { widgetName: 'Such as BaseChart', props: 'See the topic charts' } },
  ],
  ['group', { kind: 'container', props: { ...NESTED, columnsNumber: '1 to 12' } }],
  ...each('flexGroup tabs steps accordion resizeWindow list menuPanel buttonList', {
    kind: 'container',
    props: NESTED,
  }),
  ...each(
    `avatar listItems html dynamic cards commentEditorWidget commentRendererWidget filesWidget periodWidget
      checkListsWidget approvalsWidget links progressBar activities timeTracking tags calendar customForm`,
    { kind: 'display' },
  ),
]);

export const kindOf = (element: JsonObject): ElementType['kind'] | undefined =>
  ELEMENT_TYPES.get(textAt(element, 'type') ?? '')?.kind;

export function isKnownProp(element: JsonObject, prop: string): boolean {
  return Object.hasOwn(
    { ...COMMON_PROPS, ...ELEMENT_TYPES.get(textAt(element, 'type') ?? '')?.props },
    prop,
  );
}
