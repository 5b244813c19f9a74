import { workerData } from 'node:worker_threads';
import { siftBackwards, type Sifting } from './agents/claude-code/sift-ahead';

siftBackwards(workerData as Sifting);
