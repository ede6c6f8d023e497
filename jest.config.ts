import { availableParallelism } from 'node:os';
import type { Config } from 'jest';

const config: Config = {
  roots: ['<rootDir>/test', '<rootDir>/contracts'],
  testRunner: '<rootDir>/test/support/jest/runner.js',
  globalSetup: '<rootDir>/test/support/jest/set-up.js',
  // These need the package registry: `npm run test:install` runs them.
  testPathIgnorePatterns: ['/test/e2e/install\\.test\\.ts$'],
  testSequencer: '<rootDir>/test/support/jest/sequencer.js',
  // Some tests only wait, on a child or a timer, and one more worker uses that time.
  maxWorkers: availableParallelism() + 1,
  testMatch: ['**/*.test.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  transform: {
    '\\.ts$': ['ts-jest', { useESM: true, tsconfig: { rootDir: '.' }, diagnostics: false }],
  },
  // Generous on purpose: this only stops a hang. Speed belongs to the benchmarks.
  testTimeout: 60_000,
};

export default config;
