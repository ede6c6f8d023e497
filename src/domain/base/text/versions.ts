import gt from 'semver/functions/gt.js';
import valid from 'semver/functions/valid.js';

export const isVersion = (text: string): boolean => text.length <= 40 && valid(text) === text;

export const isNewer = (version: string, than: string): boolean => gt(version, than);
