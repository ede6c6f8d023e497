// Preloaded into a server, whose clock then runs ahead by the milliseconds in the file CLOCK_FILE.
const { readFileSync } = process.getBuiltinModule('node:fs');

const now = Date.now;
Date.now = () => now() + Number(readFileSync(process.env.CLOCK_FILE, 'utf8'));
