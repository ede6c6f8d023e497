// esbuild makes a chunk for each set of files that lazy imports share, and cannot join them.
// Node pays for each file that it loads, so Rollup joins those that the same starts need.
import { basename } from 'node:path';
import { rollup } from 'rollup';

/** The server's start, its first call, a command and a hook. */
const STARTS = ['mcp-main', 'mcp-core', 'cli-main', 'guards-main'];
/** The server's first message loads one of these. */
const BINDINGS = ['earlier-stdio', 'current-stdio'];

function neededBy(start, { getModuleIds, getModuleInfo }) {
  const needed = new Set([...getModuleIds()].filter((id) => basename(id).startsWith(start)));
  for (const id of needed) for (const next of getModuleInfo(id).importedIds) needed.add(next);
  return needed;
}

/** What both bindings need is part of the server's start, and the rest is each one's own. */
function needsByStart(graph) {
  const needs = new Map([...STARTS, ...BINDINGS].map((start) => [start, neededBy(start, graph)]));
  const server = needs.get('mcp-main');
  const [earlier, current] = BINDINGS.map((binding) => needs.get(binding));
  for (const id of earlier) if (current.has(id)) server.add(id);
  for (const id of server) earlier.delete(id);
  // Its chunks stay as they are, lest they split those of the first call.
  needs.delete('current-stdio');
  return needs;
}

function chunkByStarts() {
  let needs;
  return (id, graph) => {
    needs ??= needsByStart(graph);
    const starts = [...needs.keys()].filter((start) => needs.get(start).has(id));
    return starts.length > 0 ? `for-${starts.join('-')}` : undefined;
  };
}

/** `input` maps the name of each entry point to its file. */
export async function mergeChunks(input, output) {
  const bundle = await rollup({
    input,
    external: (id) => !id.endsWith('.js'),
    makeAbsoluteExternalsRelative: false,
    treeshake: false,
    // The eval is in depd, which the OAuth library's web framework uses.
    onwarn: (warning, warn) =>
      ['UNUSED_EXTERNAL_IMPORT', 'EVAL'].includes(warning.code) || warn(warning),
  });
  await bundle.write({ ...output, compact: true, manualChunks: chunkByStarts() });
}
