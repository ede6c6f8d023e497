import * as z from 'zod';
import type { SavedEntity } from '../adapters/driven/home-files/entity-manifest.js';
import type { ListedTool } from '../adapters/driving/mcp/listed-tool.js';
import { listTools } from '../adapters/driving/mcp/tool-listing.js';
import { unlessRefused } from '../domain/base/errors.js';
import { includesName } from '../domain/base/text/names.js';
import type { Operation } from '../domain/core/call/define-operation.js';
import type { CallOptions } from '../domain/core/pipeline/open-call.js';
import type { Core } from '../domain/core/pipeline/pipeline.js';
import { entityOperations } from '../domain/operations/entities/entity-operations.js';
import { snapshotEntities } from '../domain/operations/entities/snapshot-entities.js';
import { entitySnapshot } from '../domain/operations/entities/snapshot.js';
import type { entityToolsFile } from './saved-entity-tools.js';

/** The operations of the saved tools, and the one that refreshes them. */
export const typedOperations = (saved: SavedEntity<ListedTool>[]): Operation[] => [
  snapshotEntities,
  ...saved.flatMap(({ snapshot }) => entityOperations(snapshot)),
];

/** Reads the entities and saves their tools, beside any that other settings ask for. */
export async function refreshEntityTools(
  core: Core,
  manifest: ReturnType<typeof entityToolsFile>,
  names: string[],
  options: CallOptions,
): Promise<SavedEntity<ListedTool>[]> {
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
