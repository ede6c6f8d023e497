import { LOG_LEVELS } from '../../src/domain/ports/logger.js';

export class MemoryLogger {
  lines = [];

  constructor(private readonly threshold) {}

  log(level, message) {
    if (LOG_LEVELS.indexOf(level) >= LOG_LEVELS.indexOf(this.threshold)) this.lines.push(message);
  }
}
