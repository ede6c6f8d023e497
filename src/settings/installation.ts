import { nearestHint } from '../domain/base/text/nearest.js';
import type { Installation } from '../domain/core/session/installation.js';
import { PACKAGE } from './package-info.js';
import { homeFolder, type Settings } from './settings.js';
import { VARIABLES } from './variables.js';

type Doubt = Installation['doubts'][number];

function unknownVariable(name: string): Doubt {
  const hint = nearestHint(name, Object.keys(VARIABLES));
  return { detail: `${name} is set, but is no setting.${hint}`, next: 'Correct or unset it.' };
}

/** The tenant list of the 1.x release. */
type OldList = { path: string; isWhole: boolean };

function leftByPredecessor({ path, isWhole }: OldList): Doubt[] {
  if (isWhole) return [];
  const detail = `Not all of ${path}, the tenant list of the 1.x release, can be used. It is left as it is.`;
  return [
    { detail, next: 'Call login with the https address of any tenant that list_tenants lacks.' },
  ];
}

/** Only the host, since a proxy's URL can hold a password. */
function proxyHost(): string {
  const address = process.env.https_proxy ?? process.env.HTTPS_PROXY ?? 'none';
  return address.replace(/^.*(@|:\/\/)/s, '');
}

export function installationOf(settings: Settings, oldList: OldList): Installation {
  const home = homeFolder(settings);
  return {
    ...PACKAGE,
    facts: {
      node: `${process.version} on ${process.platform}`,
      home,
      credential_store: settings.SUPPA_CREDENTIAL_STORE,
      mode: settings.SUPPA_MODE,
      time_zone: settings.SUPPA_TZ,
      proxy: proxyHost(),
    },
    doubts: [...settings.unknown.map(unknownVariable), ...leftByPredecessor(oldList)],
  };
}
