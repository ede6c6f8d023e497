export { breachOf } from '../../core/write/field-limits.js';
