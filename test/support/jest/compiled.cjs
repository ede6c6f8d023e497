const { resolve } = require('node:path');

/** Inside the repository, from where the product finds its packages and itself. */
exports.COMPILED = resolve(__dirname, '../../../.cache/jest');
