import { expect, test } from '@jest/globals';
import { strFromU8, unzipSync } from 'fflate';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';

const tenant = useTenant({ rows: 1 });
const folder = useFolders();

test('a Word document has the headings, lists and tables of its Markdown, and its tags as text', async () => {
  const output_path = join(folder(), 'Стан справ.docx');
  const parts = [
    '# Стан справ',
    '1. Перше\n2. - готівка\n   - картка\n3. Третє',
    '| Проєкт | Відкрито |\n| - | - |\n| R&D | **12** |',
  ];
  const more = ['Map<string, Row> ![chart](chart.png)', 'See[^1].', '[^1]: Confidential'];
  const markdown = [...parts, '| Second |\n| - |\n| x |', ...more].join('\n\n');
  expect((await tenant.ok('export_document', { output_path, markdown })).path).toBe(output_path);
  const read = (await tenant.ok('read_file', { file_path: output_path })).replaceAll('\\', '');
  for (const part of [
    '# Стан справ',
    '| R&D | ',
    '3. Третє',
    'Map<string, Row> chart (chart.png)',
    'Confidential',
  ])
    expect(read).toContain(part);
  const xml = strFromU8(unzipSync(readFileSync(output_path))['word/document.xml']);
  expect([xml.split('<w:tbl>').length, xml.includes('</w:tbl><w:tbl>')]).toEqual([3, false]);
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
