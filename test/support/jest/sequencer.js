import Sequencer from '@jest/test-sequencer';

const isSlow = ({ path }) =>
  /[\\/](contracts|e2e|backup)[\\/]|catalog|round-trip|-model/.test(path);

/** With no timings from an earlier run, jest would leave a short but slow file to run alone at the end. */
export default class extends (Sequencer.default ?? Sequencer) {
  sort(tests) {
    return super.sort(tests).sort((a, b) => isSlow(b) - isSlow(a));
  }
}
