import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Installation } from '../domain/session/installation.js';
import { nearestHint } from '../domain/text/nearest.js';
import { PACKAGE } from './package-info.js';
import type { Settings } from './settings.js';
import { homeFolder, VARIABLES } from './settings.js';

type Doubt = Installation['doubts'][number];

function unknownVariable(name: string): Doubt {
  const hint = nearestHint(name, Object.keys(VARIABLES.shape));
  return { detail: `${name} is set, but is no setting.${hint}`, next: 'Correct or unset it.' };
}

function leftByPredecessor(home: string): Doubt[] {
  const path = join(home, 'tenants.json');
  if (!existsSync(path) || existsSync(join(home, 'registry.json'))) return [];
  const detail = `${path} may be from the 1.x release. It is neither read nor changed.`;
  return [{ detail, next: 'Call login once for each tenant.' }];
}

/** Only the host, since a proxy's URL can hold a password. */
function proxyHost(): string {
  const address = process.env.https_proxy ?? process.env.HTTPS_PROXY ?? 'none';
  return address.replace(/^.*(@|:\/\/)/s, '');
}

export function installationOf(settings: Settings): Installation {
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
    doubts: [...settings.unknown.map(unknownVariable), ...leftByPredecessor(home)],
  };
}
