#!/usr/bin/env node
import { main } from '../dist/programs/guards-main.js';

await main('install');
