// What the build changes in the packages that it bundles.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { gzipSync } from 'node:zlib';

const FIND_NPM = 'src/adapters/driven/plugins/find-npm.ts';

const replacing = (name, id, code) => ({ name, load: { filter: { id }, handler: () => code } });

/** The SDKs' JSON Schema validators would load at every start, and the server never uses them. */
const withoutValidators = [
  replacing('ajv', /ajv-provider\.js$/, 'export class AjvJsonSchemaValidator {}'),
  replacing(
    'shims',
    /server.dist.shimsNode\.mjs$/,
    'export class DefaultJsonSchemaValidator {}; export const { process } = globalThis;',
  ),
];

/** The SDK builds a schema for every message of the protocol. Marked pure, the unused ones go. */
const withoutUnusedSchemas = {
  name: 'schemas',
  transform: {
    filter: { id: /sdk.dist.esm.types\.js$/ },
    handler(code) {
      const declared = this.parse(code).body.flatMap(
        (node) => (node.declaration ?? node).declarations ?? [],
      );
      return declared
        .filter(({ init }) => init)
        .reduceRight(
          (text, { init: { start, end } }) =>
            `${text.slice(0, start)}/* @__PURE__ */ (() => (${text.slice(start, end)}))()${text.slice(end)}`,
          code,
        );
    },
  },
};

/** An `import` of a built-in module runs all its getters, which load what it otherwise loads on demand. */
const requiredBuiltIns = {
  name: 'built-ins',
  resolveId: {
    filter: { id: /^node:(crypto|fs|http|https|process|util)$/ },
    handler: (id) => `\0${id}.cjs`,
  },
  load: {
    filter: { id: /^\0node:/ },
    handler: (id) => `module.exports = process.getBuiltinModule('${id.slice(1, -'.cjs'.length)}');`,
  },
};

/** oclif's plugin looks for npm with `which`, whose answer it cannot always start on Windows. */
const ourNpmLookup = {
  name: 'npm',
  resolveId: {
    filter: { id: /^which$/ },
    handler: (_id, importer) =>
      /plugin-plugins.lib.npm\.js$/.test(importer) ? resolve(FIND_NPM) : null,
  },
};

/** The compiler is as large as all the rest, so the programs and the library share one copy. */
export const sharedCompiler = {
  name: 'compiler',
  resolveId: {
    filter: { id: /^typescript$/ },
    handler: () => ({ id: '../typescript/typescript.cjs', external: 'absolute' }),
  },
};

/** The threads and SQLite's program take megabytes, so the library runs the programs' copies. */
export const sharedThreads = {
  name: 'threads',
  transform: {
    filter: { id: /src.adapters.driven/, code: 'import.meta.url' },
    handler: (code) =>
      code.replace(/(?<=new URL\(['"])(?=\w+(-worker\.js|\.wasm)['"])/g, '../programs/'),
  },
};

/** The picture library carries its program as plain base64, which is three times the size. */
const packedPictures = {
  name: 'pictures',
  load: {
    filter: { id: /photon_rs_bg\.wasm\.inline\.js$/ },
    handler(id) {
      const packed = gzipSync(readFileSync(id.replace('.inline.js', ''))).toString('base64');
      return `import { gunzipSync } from 'node:zlib';
        export default gunzipSync(Buffer.from('${packed}', 'base64'));`;
    },
  },
};

export const PROGRAM_PLUGINS = [
  ...withoutValidators,
  withoutUnusedSchemas,
  requiredBuiltIns,
  ourNpmLookup,
  packedPictures,
];
