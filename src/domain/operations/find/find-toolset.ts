import { fetchItem } from './fetch.js';
import { listActivity } from './list-activity.js';
import { search } from './search.js';

export const FIND_TOOLSET = [search, fetchItem, listActivity] as const;
