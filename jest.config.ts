import type { Config } from 'jest';

const config: Config = {
  roots: ['<rootDir>/test', '<rootDir>/contracts'],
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
