#!/usr/bin/env node
import { version } from '../package.json';
import { blame } from './terminal/commands/blame';
import { check } from './terminal/commands/check';
import { deleteCommand } from './terminal/commands/delete';
import { list } from './terminal/commands/list';
import { undoCommand } from './terminal/commands/undo';
import { runProgram } from './terminal/program';

void runProgram(version, [list, check, blame, deleteCommand, undoCommand]);
