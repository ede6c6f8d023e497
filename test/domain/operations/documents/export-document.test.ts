import { expect, test } from '@jest/globals';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';

const tenant = useTenant({ rows: 1 });
const folder = useFolders();

test('a Word document has the headings, lists and tables of its Markdown, and its tags as text', async () => {
  const output_path = join(folder(), 'Стан справ.docx');
  const parts = [
    '# Стан справ',
    '| Проєкт | Відкрито |\n| - | - |\n| R&D | **12** |',
    '1. Перше\n2. Друге',
  ];
  const markdown = [...parts, 'Map<string, Row> ![chart](chart.png)'].join('\n\n');
  const { value, notes } = await tenant.call('export_document', { output_path, markdown });
  expect([value.path, notes]).toEqual([output_path, expect.stringContaining('chart.png')]);
  const read = await tenant.ok('read_file', { file_path: output_path });
  for (const part of [/# Стан справ/, /R\\?&D \| \**12/, /2\\?\. Друге/, /Map\\?<string, Row>/])
    expect(read).toMatch(part);
});

test.each([
  ['a.pdf', 'Text', '.docx'],
  ['a.docx', '| a |\n| - |\n| 1 | 2 |', 'more cells'],
  ['a.docx', `${'> '.repeat(50)}deep`, 'too deeply'],
])('%s of %j is refused, since %s', async (name, markdown, cause) => {
  const output_path = join(folder(), name);
  const error = await tenant.fails('export_document', { output_path, markdown });
  expect(error.message + error.next).toContain(cause);
  expect(existsSync(output_path)).toBe(false);
});
