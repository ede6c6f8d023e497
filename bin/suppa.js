#!/usr/bin/env node
import { limitHeapGrowth, loadProgram } from './lib/start.js';

limitHeapGrowth();
await (await loadProgram('cli-main')).main(import.meta.url);
