#!/usr/bin/env node
import { limitHeapGrowth, loadProgram, toolListing } from './lib/start.js';

limitHeapGrowth();
await (await loadProgram('cli-main')).main(toolListing());
