import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

const SUPPA = resolve('bin/suppa.js');
const PEAK_MEMORY = new URL('peak-memory.js', import.meta.url).href;

async function measured(args, env) {
  const start = performance.now();
  const stdio = ['ignore', 'pipe', 'pipe', 'pipe'];
  const child = spawn(process.execPath, ['--import', PEAK_MEMORY, SUPPA, ...args], { env, stdio });
  const [[code], stdout, stderr, peak] = await Promise.all([
    once(child, 'exit'),
    ...child.stdio.slice(1).map(text),
  ]);
  if (code !== 0) throw new Error(`suppa ${args[0]} exited ${code}: ${stderr}`);
  return {
    value: JSON.parse(stdout),
    seconds: (performance.now() - start) / 1000,
    peakMb: peak / 1024,
  };
}

/** A sandbox in a process of its own, a scratch folder, and the command with its time and memory. */
export async function withRig(sandboxFlags, use) {
  const folder = mkdtempSync(join(tmpdir(), 'suppa-bench-'));
  const sandbox = spawn(process.execPath, [
    SUPPA,
    'sandbox',
    '--port',
    '0',
    '--json',
    ...sandboxFlags,
  ]);
  try {
    const { url, token } = JSON.parse(
      (await once(createInterface({ input: sandbox.stdout }), 'line'))[0],
    );
    const env = {
      SUPPA_BASE_URL: url,
      SUPPA_API_KEY: token,
      SUPPA_MCP_HOME: folder,
      SUPPA_MCP_NO_UPDATE_CHECK: '1',
    };
    return await use({ folder, env, suppa: (...args) => measured(args, env) });
  } finally {
    sandbox.kill();
    rmSync(folder, { recursive: true });
  }
}

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
