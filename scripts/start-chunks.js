// A bundler makes a chunk for each set of files that lazy imports share, and Node pays for each
// file that it loads. So the modules that the same starts need are put together.

/** The server's start, and the bindings, of which its first message loads one. */
const SERVER = ['mcp-main', 'earlier-stdio', 'current-stdio'];
/** The core at the server's first call, and in a command. */
const CORE = ['mcp-core', 'cli-main'];
/** What an everyday call loads beside the core. */
const CALLS = ['tasks-toolset', 'records-toolset', 'docs-toolset', 'find-toolset', 'confirm-gate'];
const STARTS = [...SERVER, ...CORE, ...CALLS, 'guards-main'];

/** The modules that an entry point, or a file that is imported lazily, loads with it. */
function modulesOf(entry, chunks) {
  const needed = new Set(chunks.filter((chunk) => chunk.facadeModuleId && chunk.name === entry));
  if (needed.size !== 1) throw new Error(`${needed.size} chunks start at ${entry}.`);
  for (const { imports } of needed)
    for (const chunk of chunks) if (imports.includes(chunk.fileName)) needed.add(chunk);
  return new Set([...needed].flatMap(({ moduleIds }) => moduleIds));
}

/** Rolldown's `codeSplitting`, from the chunks that it made when left to itself. */
export function groupsByStart(chunks) {
  const needs = new Map(STARTS.map((entry) => [entry, modulesOf(entry, chunks)]));
  function name(id) {
    const isIn = (entry) => needs.get(entry).has(id);
    const starts = STARTS.filter(isIn);
    if (starts.length <= 1) return starts[0] ? `for-${starts[0]}` : null;
    if (starts.every((start) => SERVER.includes(start))) return 'for-mcp-main';
    if ([...SERVER, 'guards-main'].some(isIn)) return 'for-programs';
    return CORE.some(isIn) ? 'for-core' : 'for-toolsets';
  }
  return { includeDependenciesRecursively: false, groups: [{ name, debugName: 'starts' }] };
}
