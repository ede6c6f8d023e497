#!/usr/bin/env node
import { createRequire } from 'node:module';

const { loadProgram, toolListing } = createRequire(import.meta.url)('./lib/load.cjs');
await loadProgram('mcp-main').main(toolListing());
