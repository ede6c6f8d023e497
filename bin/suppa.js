#!/usr/bin/env node
import { loadProgram } from './lib/start.js';

await (await loadProgram('cli-main')).main(import.meta.url);
