import { workerData } from 'node:worker_threads';
import { indexing } from './agents/claude-code/indexer';
import { sifting } from './agents/claude-code/sifting';
import { searching } from './audit/search-ahead';
import { help, type Orders } from './transcript/shared-jobs';

help(workerData as Orders, [indexing, searching, sifting]);
