import { escapeText } from 'entities';
import fc from 'fast-check';
import { tableDraft, TEXT_TYPES } from '../../src/domain/operations/docs/blocks.js';
import { newTable } from '../../src/domain/operations/docs/tables.js';

/** Words, and everything that means something to Markdown or HTML. */
const piece = fc.constantFrom(
  ...[
    'word',
    'слово',
    'a',
    ' ',
    ' ',
    '*',
    '**',
    '_',
    '`',
    '~~',
    '#',
    '- ',
    '1. ',
    '>',
    '<Row>',
    '&amp;',
    '|',
    '\\',
    '[x]',
    '[!NOTE]',
    '(',
    '!',
    '😀',
    '---',
  ],
);
const plainText = fc.array(piece, { minLength: 1, maxLength: 5 }).map((pieces) => pieces.join(''));
const escaped = plainText.map(escapeText);

const { inline } = fc.letrec((tie) => ({
  inline: fc.array(tie('part'), { minLength: 1, maxLength: 3 }).map((parts) => parts.join('')),
  part: fc.oneof(
    { maxDepth: 2 },
    escaped,
    fc.constantFrom('<br>', '<a class="mention-user" id="mention-7" data-id="7">@Sean</a>&nbsp;'),
    escaped.map((text) => `<code>${text}</code>`),
    escaped.map((text) => `<a href="https://example.com/a_(b)?c=1&amp;d=|">${text}</a>`),
    tie('inline').map((html) => `<span style="color:red">${html}</span>`),
    fc
      .tuple(fc.constantFrom('strong', 'em', 's', 'u'), tie('inline'))
      .map(([tag, html]) => `<${tag}>${html}</${tag}>`),
  ),
}));

const richText = inline
  .map((html) => `<p>x${html}</p>`)
  .chain((html) => fc.constantFrom(html, html.replace('x', '').replace('</p>', 'x</p>')));

const row = fc.array(richText, { minLength: 2, maxLength: 2 });

const content = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({
      type: fc.constantFrom(...TEXT_TYPES),
      properties: fc.record({ title: richText, checked: fc.boolean() }),
    }),
  },
  fc.record({ type: fc.constant('divider'), properties: fc.constant({}) }),
  fc.record({
    type: fc.constant('code'),
    properties: fc.record({
      title: fc.array(plainText, { maxLength: 3 }).map((lines) => lines.join('\n')),
      language: fc.constantFrom('', 'js'),
    }),
  }),
  fc
    .tuple(fc.array(row, { minLength: 1, maxLength: 2 }), fc.boolean())
    .map(([rows, header]) => tableDraft(newTable(rows, header))),
  fc.record({
    type: fc.constant('embed'),
    properties: fc.constant({ embed_url: 'https://example.com/x' }),
  }),
);

const level = (depth) =>
  fc.array(
    fc
      .tuple(content, depth === 0 ? fc.constant([]) : fc.oneof(fc.constant([]), level(depth - 1)))
      .map(([block, children]) => ({ ...block, children })),
    { minLength: 1, maxLength: 4 },
  );

export const randomDrafts = level(2);

export const asBlocks = (drafts) =>
  drafts.map((draft) => ({
    id: 1,
    format: {},
    attachments: [],
    ...draft,
    children: asBlocks(draft.children),
  }));
