import { appendFileSync } from 'node:fs';
import { messageOf } from '../../../domain/base/errors.js';
import { LOG_LEVELS, type Logger, type LogLevel } from '../../../domain/ports/logger.js';

/** One line for each event, to a file or to stderr. Stdout is never used: it carries answers. */
export function lineLogger(threshold: LogLevel, file: string | undefined): Logger {
  return {
    log(level, message) {
      if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(threshold)) return;
      const line = `${new Date().toISOString()} ${level} ${message.replace(/[\r\n]+\s*/g, ' | ')}\n`;
      try {
        if (file === undefined) process.stderr.write(line);
        else appendFileSync(file, line, { mode: 0o600 });
      } catch (error) {
        // A log that cannot be written must not fail the call that it describes.
        process.stderr.write(`SUPPA_LOG_FILE: ${messageOf(error)}\n${line}`);
      }
    },
  };
}
