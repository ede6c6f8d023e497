import type { CallContext } from '../call/call-context.js';
import type { Selection } from '../call/plan.js';

/** For the card of a chart. The code is loaded on demand, since most hosts draw none. */
export async function addLegend(
  context: CallContext,
  entity: string,
  selection: Selection,
  paths: { key: string; path: string }[],
): Promise<void> {
  if (!context.present || context.shell !== 'mcp') return;
  const { legendOf } = await import('./legend.js');
  context.present({ legend: await legendOf(context, entity, selection, paths) });
}
