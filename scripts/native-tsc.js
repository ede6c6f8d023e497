// TypeScript 7 takes a seventh of the time. ESLint and ts-jest need the API of 6, so both are installed.
export const NATIVE_TSC = 'node_modules/typescript-native/bin/tsc';
