#!/usr/bin/env node
import listing from '../dist/tool-listing.js';
import { main } from '../dist/mcp/mcp-main.js';

await main(listing);
