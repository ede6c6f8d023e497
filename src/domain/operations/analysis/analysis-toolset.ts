import { exportReport } from './export-report.js';
import { query } from './query.js';

export const ANALYSIS_TOOLSET = [query, exportReport] as const;
