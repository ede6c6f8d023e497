import { includesName } from '../../base/text/names.js';

/** A second `title` is `title_2`, since a row has one value under a name. */
export function distinctName(name: string, taken: string[]): string {
  let distinct = name;
  for (let number = 2; includesName(taken, distinct); number += 1) distinct = `${name}_${number}`;
  return distinct;
}
