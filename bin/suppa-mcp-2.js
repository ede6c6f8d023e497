#!/usr/bin/env node
import { limitHeapGrowth, loadProgram, toolListing } from './lib/start.js';

limitHeapGrowth();
await (await loadProgram('mcp-main')).main(toolListing());
