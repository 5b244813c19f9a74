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
import { usage } from './terminal/commands/usage';
import { why } from './terminal/commands/why';
import { verify } from './terminal/commands/verify';
import { runProgram } from './terminal/program';

// A search leaves much garbage. By default the heap may grow fourfold before that is collected.
setFlagsFromString('--heap-growing-percent=30');

void runProgram(version, [
  list,
  check,
  why,
  usage,
  blame,
  verify,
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
