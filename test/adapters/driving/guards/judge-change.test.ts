import { expect, test } from '@jest/globals';
import { execSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readApplication } from '../../../../src/adapters/driven/typescript-source/read-application.js';
import { judgeChange } from '../../../../src/adapters/driving/guards/judge-change.js';
import { childEnv, useFolders } from '../../../support/programs.js';
import { writeTree } from '../../../support/sample-app.js';

const folder = useFolders();
const reader = { read: async (root) => readApplication(root) };
const [NOTE, MODULE, SEEDS] = ['note.entity.ts', 'notes.module.ts', 'notes.seed.ts'];
const [BAD, GOOD] = ['@Column({ nullable: true })', '@Column()'];

const note = (first, second) => `import { Column, Entity } from '@suppa/sdk';
@Entity({ importKeyFields: ['title'] })
export class Note {
  ${first}
  title: string;
  ${second}
  body: string;
}`;
const seeds = (...records) => `import { Note } from './note.entity.js';
export const notes = { entity: Note, records: [\n${records.join(',\n')}\n] };`;
const moduleOf = (list) => `import { EntityModule } from '@suppa/sdk';
import { Note } from './note.entity.js';
import { notes } from './notes.seed.js';
EntityModule.forFeature([${list}]);`;

const TWINS = ["{ title: 'a' }", "{ title: 'a' }"];
const OLD = {
  [NOTE]: note(BAD, GOOD),
  [SEEDS]: seeds(...TWINS, "{ body: 'no key' }"),
  [MODULE]: moduleOf('Note, notes'),
};

function repository(app = '.') {
  const top = folder();
  const root = writeTree(join(top, app), OLD);
  const shell = (line) =>
    execSync(line.replaceAll('git ', 'git -c user.name=t -c user.email=t@example.invalid '), {
      cwd: top,
      env: childEnv({}, top),
      stdio: 'pipe',
    });
  shell('git init -b main && git add -A && git commit -m Old');
  const found = async () =>
    (await judgeChange(root, root, reader)).findings.map(({ file, code }) => `${file} ${code}`);
  return { root, shell, found };
}

test.each([
  ['lines that move', { [NOTE]: `\n\n${OLD[NOTE]}`, [SEEDS]: `\n\n${OLD[SEEDS]}` }, []],
  ['a new layout', { [NOTE]: note('@Column({\nnullable: true,\n})', GOOD) }, []],
  ['a second violation like the old one', { [NOTE]: note(BAD, BAD) }, [`${NOTE} W612`]],
  ['one violation mended and another made', { [NOTE]: note(GOOD, BAD) }, [`${NOTE} W612`]],
  ['the same in a seed', { [SEEDS]: seeds(...TWINS, "{ body: 'other' }") }, [`${SEEDS} E201`]],
  ['a fault in a file that it left alone', { [MODULE]: moduleOf('notes') }, [`${NOTE} E301`]],
])('a change with %s', async (_name, files, expected) => {
  const { root, found } = repository();
  writeTree(root, files);
  expect(await found()).toEqual(expected);
});

test('a renamed file keeps its old violations, also in an application below the top', async () => {
  const { root, found } = repository('apps/notes');
  rmSync(join(root, SEEDS));
  writeTree(root, {
    'moved.seed.ts': OLD[SEEDS],
    [MODULE]: OLD[MODULE].replace('notes.seed', 'moved.seed'),
  });
  expect(await found()).toEqual([]);
});

test('a merge is not blamed for what the other branch had', async () => {
  const { root, shell, found } = repository();
  writeTree(root, { [NOTE]: note(BAD, BAD) });
  shell('git checkout -b other && git commit -am Other && git checkout main');
  shell('git merge --no-ff --no-commit other');
  expect(await found()).toEqual([]);
});
