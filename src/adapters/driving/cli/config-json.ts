import { applyEdits, modify, parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import type { ConfigFormat } from './config-format.js';

export const JSON_CONFIG: ConfigFormat = {
  parse(text) {
    const errors: ParseError[] = [];
    const content: unknown = parse(text, errors, {
      allowTrailingComma: true,
      allowEmptyContent: true,
    });
    const [error] = errors;
    if (!error) return content;
    const line = text.slice(0, error.offset).split('\n').length;
    throw new Error(`line ${line} is not JSON (${printParseErrorCode(error.error)})`);
  },

  withValues(before, entry, values) {
    const indent = /^[ \t]+(?=")/m.exec(before)?.[0] ?? '  ';
    const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
    return values.reduce(
      (text, { at, value }) =>
        applyEdits(text, modify(text, [...entry, ...at], value, { formattingOptions })),
      before,
    );
  },
};
