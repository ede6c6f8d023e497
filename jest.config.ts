import type { Config } from 'jest';

const config: Config = {
  roots: ['<rootDir>/test', '<rootDir>/contracts'],
  testEnvironment: '<rootDir>/test/support/jest-environment.js',
  // These need the package registry: `npm run test:install` runs them.
  testPathIgnorePatterns: ['/test/e2e/install\\.test\\.ts$'],
  testSequencer: '<rootDir>/test/support/jest-sequencer.js',
  // A worker keeps the modules of every file that it has run, and with gigabytes of them it is too slow to exit.
  workerIdleMemoryLimit: '900MB',
  setupFiles: ['<rootDir>/test/support/environment.ts'],
  // Most tests wait on a server or a child, so no core need be kept free.
  maxWorkers: '100%',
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
