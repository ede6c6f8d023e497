#!/usr/bin/env node
import { main } from '../dist/cli/cli-main.js';

await main(import.meta.url);
