import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

/** Balances over the replicas. With `token` it signs every request, for a client that cannot. */
export async function startNginx(parent, port, replicas, token = undefined) {
  const folder = mkdtempSync(join(parent, 'nginx-'));
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${folder}/${kind};`,
  );
  const upstream = replicas.map((replica) => `server 127.0.0.1:${replica.port};`);
  writeFileSync(
    join(folder, 'nginx.conf'),
    `${process.getuid?.() === 0 ? 'user root;' : ''} daemon off; pid ${folder}/nginx.pid; events { worker_connections 2048; }
    http { access_log off; ${temporary.join(' ')}
      upstream suppa { ${upstream.join(' ')} keepalive 256; }
      server { listen 127.0.0.1:${port}; location / {
        proxy_pass http://suppa; proxy_http_version 1.1; proxy_buffering off;
        proxy_set_header Connection ""; proxy_set_header Host $http_host;
        ${token ? `proxy_set_header Authorization "Bearer ${token}";` : ''}
        add_header X-Replica $upstream_addr always;
      } }
    }`,
  );
  const flags = ['-e', 'stderr', '-c', join(folder, 'nginx.conf')];
  const child = spawn('nginx', flags, { stdio: 'inherit' });
  while (!(await fetch(`http://127.0.0.1:${port}/health`).catch(() => false))) {
    if (child.exitCode !== null) throw new Error('nginx did not start.');
    await setTimeout(20);
  }
  return { stop: () => child.kill() && once(child, 'exit') };
}
