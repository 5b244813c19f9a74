import { parentPort } from 'node:worker_threads';
import { indexing } from './agents/claude-code/indexer';
import { searching } from './audit/search-ahead';
import { tracing } from './audit/text-hits';
import { help, type Orders } from './transcript/shared-jobs';

parentPort?.on('message', (orders: Orders) => help(orders, [indexing, searching, tracing]));
