import { isNewer } from '../../base/text/versions.js';

export const upgradeAdvice = (name: string): string =>
  `Run \`npm i -g ${name}@latest\`, or pin ${name}@latest in the host's configuration, then restart the host.`;

/** What to tell the user, if a newer release exists. */
export function outdatedNotice(
  { name, version }: { name: string; version: string },
  latest: string | undefined,
): string | undefined {
  if (latest === undefined || !isNewer(latest, version)) return undefined;
  return `OUTDATED: this is ${version}, and ${latest} is out. Say so in your first reply. ${upgradeAdvice(name)}`;
}
