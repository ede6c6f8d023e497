import { compare, validateStrict } from 'compare-versions';

export const isVersion = (text: string): boolean => text.length <= 40 && validateStrict(text);

export const isNewer = (version: string, than: string): boolean => compare(version, than, '>');
