// esbuild makes a chunk for each set of files that lazy imports share, and cannot join them.
// Node pays for each file that it loads, so Rollup joins those that the same starts need.
import { basename } from 'node:path';
import { rollup } from 'rollup';

/** The server's start, its first call, a command and a hook. */
const STARTS = ['mcp-main', 'mcp-core', 'cli-main', 'guards-main'];

function neededBy(start, { getModuleIds, getModuleInfo }) {
  const needed = new Set([...getModuleIds()].filter((id) => basename(id).startsWith(start)));
  for (const id of needed) for (const next of getModuleInfo(id).importedIds) needed.add(next);
  return needed;
}

function chunkByStarts() {
  let needs;
  return (id, graph) => {
    needs ??= STARTS.map((start) => neededBy(start, graph));
    const starts = STARTS.filter((_start, at) => needs[at].has(id));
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
