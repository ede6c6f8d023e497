import { afterAll, beforeAll } from '@jest/globals';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { CATALOG } from '../../src/domain/catalog.js';
import { suppaCommand } from './command.js';
import { bin } from './programs.js';

const OPERATIONS = CATALOG.map(({ name }) => name.replaceAll('_', '-')).join('|');

/** Leaves its arguments, variables and input in a folder, and prints the answer that it finds there. */
const scriptFor = (port) => `#!/usr/bin/env bash
case "$1" in ${OPERATIONS}) ;; *) exec "${bin('suppa')}" "$@" ;; esac
case " $* " in *" --help "*) exec "${bin('suppa')}" "$@" ;; esac
call=$(mktemp -d "$HOME/call-XXXXXX")
printf '%s\\0' "$@" > "$call/argv"
for name in $(compgen -e); do printf '%s=%s\\0' "$name" "\${!name}"; done > "$call/env"
cat > "$call/stdin"
exec 3<> /dev/tcp/127.0.0.1/${port}
echo "$call" >&3
read -r code <&3
cat "$call/stdout"
cat "$call/stderr" >&2
exit "$code"
`;

async function answer(call) {
  const listIn = (name) => readFileSync(join(call, name), 'utf8').split('\0').slice(0, -1);
  const env = Object.fromEntries(listIn('env').map((pair) => pair.split(/=(.*)/s, 2)));
  const input = readFileSync(join(call, 'stdin'));
  const { code, bytes, stderr } = await suppaCommand(listIn('argv'), { env, cwd: env.PWD, input });
  writeFileSync(join(call, 'stdout'), bytes);
  writeFileSync(join(call, 'stderr'), stderr);
  return code;
}

/** Gives a function that writes a `suppa` for bash, whose operations run in this process. */
export function useShellCommand() {
  const server = createServer(async (socket) => {
    const [call] = await once(createInterface({ input: socket }), 'line');
    socket.end(`${await answer(call)}\n`);
  });
  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => void server.close());
  return (path) => writeFileSync(path, scriptFor(server.address().port), { mode: 0o755 });
}
