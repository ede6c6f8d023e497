import { fetchItem } from './fetch.js';
import { listActivity } from './list-activity.js';
import { listDeleted } from './list-deleted.js';
import { search } from './search.js';

export const FIND_TOOLSET = [search, fetchItem, listActivity, listDeleted] as const;
