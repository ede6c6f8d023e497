// It must never fail an install, and in a fresh clone nothing is built yet.
const guards = await import('../dist/guards/guards-main.js').catch(() => undefined);
guards?.installUnasked(process.env);
