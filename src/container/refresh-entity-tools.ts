import * as z from 'zod';
import { listTools } from '../adapters/driving/mcp/tool-listing.js';
import { entityOperations } from '../domain/entity-tools/entity-operations.js';
import { snapshotEntities } from '../domain/entity-tools/snapshot-entities.js';
import { entitySnapshot } from '../domain/entity-tools/snapshot.js';
import { unlessRefused } from '../domain/errors.js';
import type { CallOptions } from '../domain/operation/open-call.js';
import type { Core } from '../domain/operation/pipeline.js';
import { includesName } from '../domain/text/names.js';
import type { entityManifest } from './entity-manifest.js';
import type { SavedEntity } from './entity-manifest.js';

/** Reads the entities and saves their tools, beside any that other settings ask for. */
export async function refreshEntityTools(
  core: Core,
  manifest: ReturnType<typeof entityManifest>,
  names: string[],
  options: CallOptions,
): Promise<SavedEntity[]> {
  const { value } = await core.call(snapshotEntities.name, { entity_names: names }, options);
  const savedAt = new Date().toISOString();
  const fresh = z
    .array(entitySnapshot)
    .parse(value)
    .map((snapshot) => ({ savedAt, snapshot, tools: listTools(entityOperations(snapshot)) }));
  const others = (await unlessRefused(manifest.read()))?.entities.filter(
    ({ snapshot }) => !includesName(names, snapshot.name),
  );
  await manifest.write({ entities: [...(others ?? []), ...fresh] });
  return fresh;
}
