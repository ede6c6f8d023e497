#!/usr/bin/env node
import { main } from '../dist/guards/guards-main.js';

await main('install');
