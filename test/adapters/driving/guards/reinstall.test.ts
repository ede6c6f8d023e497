import { expect, test } from '@jest/globals';
import { spawnSync } from 'node:child_process';
import { parse } from 'yaml';
import { withClaudeHooks } from '../../../../src/adapters/driving/guards/claude-hooks.js';
import { withRules } from '../../../../src/adapters/driving/guards/gitlab.js';
import { gitlabJobText, HOOK_SCRIPT } from '../../../../src/adapters/driving/guards/texts.js';
import { useFolders } from '../../../support/programs.js';
import { writeTree } from '../../../support/sample-app.js';

const folder = useFolders();
const stopHooks = (text) => JSON.parse(withClaudeHooks(text, 'settings.json')).hooks.Stop;

test("an old hook is repaired in place, and the user's own parts stay", () => {
  const old = `node "$CLAUDE_PROJECT_DIR/${HOOK_SCRIPT}" stop`;
  const hooks = [
    { command: 'echo $CLAUDE_PROJECT_DIR' },
    { command: old, timeout: 9 },
    { command: `${old} || true` },
  ];
  expect(stopHooks(JSON.stringify({ hooks: { Stop: [{ hooks }] } }))).toEqual([
    {
      hooks: [
        hooks[0],
        { command: stopHooks('')[0].hooks[0].command, timeout: 9 },
        { command: `node "\${CLAUDE_PROJECT_DIR}/${HOOK_SCRIPT}" stop || true` },
      ],
    },
  ]);
});

test.each([0, 2])("the hook's line passes the exit code %d through sh", (code) => {
  const project = writeTree(`${folder()}/мій проєкт`, { [HOOK_SCRIPT]: `process.exit(${code})` });
  const env = { PATH: process.env.PATH, CLAUDE_PROJECT_DIR: project };
  expect(spawnSync('sh', ['-c', stopHooks('')[0].hooks[0].command], { env }).status).toBe(code);
});

const JOB = `# edited\n${gitlabJobText('test', 'npm ci')}`;
const PUSH_ONLY = 'unit:\n  script: npm test\ninclude:\n  - local: .gitlab/suppa-schema-gate.yml\n';

test.each([
  ['', true],
  ['include: other.yml\nunit:\n  script: x\n', true],
  ['unit:\n  script: x\n  only: [merge_requests]\n', true],
  ['unit:\n  script: x\n  rules: [{ if: $CI_MERGE_REQUEST_IID }]\n', true],
  [PUSH_ONLY, false],
])('beside the pipeline %j, the job runs for merge requests: %s', (pipeline, runs) => {
  for (const before of [JOB, withRules(JOB, PUSH_ONLY)]) {
    const after = withRules(before, pipeline);
    const { rules, ...others } = parse(after)['suppa-schema-gate'];
    expect(rules.map((rule) => rule.if)).toEqual([
      ...(runs ? ['$CI_PIPELINE_SOURCE == "merge_request_event"'] : []),
      '$CI_COMMIT_BRANCH',
      '$CI_COMMIT_TAG',
    ]);
    expect([after.split('\n')[0], others]).toEqual(['# edited', parse(JOB)['suppa-schema-gate']]);
  }
});

test.each(['rules: [{ when: manual }]', 'only: [main]', 'extends: .ours'])(
  'a job with %s is left as it is',
  (line) => expect(withRules(`${JOB}  ${line}\n`, '')).toBe(`${JOB}  ${line}\n`),
);
