import { messageOf } from '../../base/errors.js';
import { forAgent } from '../../base/notices.js';
import { isNewer } from '../../base/text/versions.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { upgradeAdvice } from '../../core/session/outdated.js';

export const version = defineOperation({
  name: 'version',
  summary: 'Compare the running version with the newest published one, and say how to upgrade.',
  toolset: 'session',
  effect: 'local',
  example: {},
  input: {},
  async run(_args, { session: { installation, releases }, note }) {
    const running = installation.version;
    const latest = await releases.latest().catch((error: unknown) => {
      note(forAgent('hint', `The newest version is unknown. ${messageOf(error)}`));
      return null;
    });
    const outdated = latest === null ? null : isNewer(latest, running);
    return {
      version: running,
      latest,
      outdated,
      upgrade: outdated ? upgradeAdvice(installation.name) : undefined,
    };
  },
});
