import Sequencer from '@jest/test-sequencer';

const slowness = ({ path }) =>
  Number(/[\\/](contracts|e2e)[\\/]/.test(path)) + Number(path.endsWith('install.test.ts'));

/** With no timings from an earlier run, jest would leave a short but slow file to run alone at the end. */
export default class extends (Sequencer.default ?? Sequencer) {
  sort(tests) {
    return super.sort(tests).sort((a, b) => slowness(b) - slowness(a));
  }
}
