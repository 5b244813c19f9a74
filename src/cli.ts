#!/usr/bin/env node
import { version } from '../package.json';
import { blame } from './terminal/commands/blame';
import { check } from './terminal/commands/check';
import { deleteCommand } from './terminal/commands/delete';
import { lineage } from './terminal/commands/lineage';
import { list } from './terminal/commands/list';
import { trace } from './terminal/commands/trace';
import { undoCommand } from './terminal/commands/undo';
import { runProgram } from './terminal/program';

void runProgram(version, [list, check, blame, lineage, trace, deleteCommand, undoCommand]);
