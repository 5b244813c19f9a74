#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { version } from '../package.json';
import { accept } from './terminal/commands/accept';
import { blame } from './terminal/commands/blame';
import { changes } from './terminal/commands/changes';
import { check } from './terminal/commands/check';
import { compare } from './terminal/commands/compare';
import { deleteCommand } from './terminal/commands/delete';
import { dream } from './terminal/commands/dream';
import { forgetCommand } from './terminal/commands/forget';
import { guard } from './terminal/commands/guard';
import { lineage } from './terminal/commands/lineage';
import { list } from './terminal/commands/list';
import { lock, unlock } from './terminal/commands/lock';
import { log } from './terminal/commands/log';
import { restore, revert } from './terminal/commands/revert';
import { stores } from './terminal/commands/stores';
import { tidy } from './terminal/commands/tidy';
import { trace } from './terminal/commands/trace';
import { undoCommand } from './terminal/commands/undo';
import { runProgram } from './terminal/program';

// On a large machine V8 would let the heap grow to four times what is in use before it collects.
setFlagsFromString('--heap-growing-percent=15');
// V8 would spend a fifth of a first audit's processor time on compiling, and take it from the second thread.
setFlagsFromString('--max-inlined-bytecode-size=100');
setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
// So long functions must run longer to earn it. The V8 of later versions of Node has no such flag, and would complain.
if (process.versions.v8.startsWith('11.3.')) setFlagsFromString('--bytecode-size-allowance-per-tick=10');

void runProgram(version, [
  list,
  check,
  blame,
  lineage,
  trace,
  deleteCommand,
  undoCommand,
  lock,
  unlock,
  guard,
  changes,
  accept,
  revert,
  log,
  restore,
  forgetCommand,
  tidy,
  stores,
  compare,
  dream,
]);
