import { jest } from '@jest/globals';
import { outcomeOf } from './programs.js';

/** The `main` of a script for scripts/run.js, in this process, which spares compiling it again. */
export async function runMain(main, args, env) {
  const [log, error] = ['log', 'error'].map((name) =>
    jest.spyOn(console, name).mockImplementation(() => undefined),
  );
  const said = ({ mock }) => mock.calls.flat().join('\n');
  Object.assign(process.env, env);
  try {
    return outcomeOf(await main(args), said(log), said(error));
  } finally {
    for (const name of Object.keys(env)) delete process.env[name];
    for (const spy of [log, error]) spy.mockRestore();
  }
}
