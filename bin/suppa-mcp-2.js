#!/usr/bin/env node
import { loadProgram, toolListing } from './lib/start.js';

await (await loadProgram('mcp-main')).main(toolListing());
