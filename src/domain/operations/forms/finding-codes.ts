/** Stable codes, each with what it means and how to mend it. The last five let a form pass. */
export const FINDING_CODES = {
  'bad-shape': [
    'The layout is no list of objects',
    'Give a list of elements, bare or under "schema".',
  ],
  'missing-id': ['An element has no id', 'Give it a new UUID.'],
  'repeated-id': ['Two elements share an id, at any depth', 'Give one a new UUID.'],
  'missing-name': ['An element has no name', "Name it; an input takes its field's name."],
  'repeated-name': ['Two elements share a name, at any depth', 'Rename or remove one.'],
  'missing-type': ['An element has no type', 'Give it a type from form_kb.'],
  'missing-children': ['A container has no list of elements', 'Give it "schema": [].'],
  'stray-children': ['An input holds elements', 'Move them into a group.'],
  'bad-position': [
    'A position or a span is no whole number from 1',
    'Give position.lg an x and a y from 1.',
  ],
  'out-of-grid': [
    'An element passes the last column',
    'Lower its x or its span, or raise columnsNumber (1 to 12).',
  ],
  overlap: ['Two elements share a cell', 'Move one to a free cell.'],
  'bad-rule': ['A rule cannot be read', 'Write it like required, min:0 or regex:/…/.'],
  'bad-condition': [
    'A condition is malformed',
    'Write {field, comparator, value, action}, with show, hide, disable or enable.',
  ],
  'lost-condition': [
    'A condition names no element of the form',
    'Name an element, or remove the condition.',
  ],
  'circular-condition': ['Conditions depend on each other in a circle', 'Remove one of them.'],
  'missing-source': [
    'A select has nothing to choose from',
    'Give items a list, or a targetEntityName; for Enums, an enum_id too.',
  ],
  'missing-label': ['An input has no label', 'Give it a label such as {"en": "…", "uk": "…"}.'],
  'missing-field': [
    "An input names no field of the form's entity",
    'Give it the name of a field, or add the field. An input that is not stored needs module code.',
  ],
  'wrong-source': [
    'A select lists another entity or enum group than its field takes',
    'Take its items from generate_form_schema.',
  ],
  'unfit-type': [
    "An input's type does not suit its field",
    'Take its type from generate_form_schema.',
  ],
  'required-left-out': [
    'A required field with no default has no input',
    'Add one, or the form cannot create a record.',
  ],
  'unknown-type': [
    'The type is not in the catalogue, which is incomplete',
    'Check its spelling, or see form_kb with learn=true.',
  ],
  'unknown-prop': ['The prop is not in the catalogue, which is incomplete', 'Check its spelling.'],
  'unknown-value': ['A prop has a value that the catalogue lacks', 'See form_kb for this type.'],
} as const;

export type FindingCode = keyof typeof FINDING_CODES;

export const isWarning = (code: string): boolean =>
  code.startsWith('unknown-') || ['unfit-type', 'required-left-out'].includes(code);

/** `place` is the path within the element. */
export type Fault = [code: FindingCode, place?: string | undefined, detail?: string];
