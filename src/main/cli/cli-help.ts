// oclif finds this through `oclif.helpClass` in package.json.
export { GroupedHelp as default } from '../../adapters/driving/cli/grouped-help.js';
