import { resolve } from 'node:path';
import { Command as Program, CommanderError, InvalidArgumentError, Option } from 'commander';
import { AGENTS, DEFAULT_AGENT } from '../agents/registry';
import { causeOf } from '../history/refusal';
import { defaultStateDir } from '../history/state-folder';
import type { Command } from './command';
import { stopOnInterrupt } from './interrupt';
import { jsonPieces, plain } from './text';
import { refuseMissingConfig, workspacePath } from './workspace';

interface Flags {
  readonly json?: true;
  readonly workspace?: string;
  readonly agent?: string;
  readonly configDir?: string;
  readonly stateDir?: string;
}

const WRITE_LENGTH = 32 * 1024;
const EXIT_WARNINGS = 1;
const EXIT_FAILURE = 2;

/** Sets the exit code and lets the process end by itself: `process.exit` would cut long output in a pipe. */
export async function runProgram(version: string, commands: readonly Command[]): Promise<void> {
  stopOnInterrupt();
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` has seen enough. Windows may report that as EOF.
    if (error.code !== 'EPIPE' && error.code !== 'EOF') fail(error);
  });
  const program = programWithFlags(version);
  for (const command of commands) {
    const subcommand = program.command(command.usage).description(command.summary);
    for (const [name, help] of Object.entries(command.switches ?? {})) subcommand.option(`--${name}`, help);
    if (command.isShareable) {
      const format = new Option('--format <format>', 'use markdown for a bug report');
      subcommand.addOption(format.choices(['text', 'json', 'markdown']));
    }
    subcommand.action(() => run(command, program.opts<Flags>(), subcommand));
  }
  try {
    await program.parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) fail(error);
    else if (error.exitCode !== 0) process.exitCode = EXIT_FAILURE;
  }
}

function programWithFlags(version: string): Program {
  return new Program('memblame')
    .description("git blame for an AI agent's memory: see where each note came from, and delete a bad one.")
    .version(version)
    .option('--json', 'print JSON')
    .option('--workspace <dir>', 'the project (default: the current folder)', folder)
    .addOption(
      new Option('--agent <id>', 'only this agent (default: all)').choices(AGENTS.map(({ id }) => id)),
    )
    .option(
      '--config-dir <dir>',
      "that agent's folder; without --agent, Claude Code's, and no other is read",
      folder,
    )
    .option(
      '--state-dir <dir>',
      "Memblame's folder (default: MEMBLAME_STATE_DIR, else your data folder)",
      folder,
    )
    .addHelpText('after', '\nExit codes: 0 done, 1 check or --check found a warning, 2 failed.')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (text, write) => write(text.split('\n').map(plain).join('\n')) })
    .exitOverride();
}

/** An unset shell variable must not quietly mean the default folder, least of all for `delete`. */
function folder(value: string): string {
  if (value === '') throw new InvalidArgumentError('Name a folder.');
  return value;
}

async function run(command: Command, flags: Flags, given: Program): Promise<void> {
  const options = {
    workspace: workspacePath(flags.workspace),
    agent: flags.agent ?? (flags.configDir === undefined ? undefined : DEFAULT_AGENT.id),
    configDir: flags.configDir,
    stateDir: resolve(flags.stateDir ?? defaultStateDir()),
    switches: new Set(Object.keys(given.opts())),
    values: given.opts<Record<string, string>>(),
  };
  refuseMissingConfig(options);
  const output = await command.run(options, ...given.args);
  if (output.hasWarnings) process.exitCode = EXIT_WARNINGS;
  if (output.hasFailed) process.exitCode = EXIT_FAILURE;
  const format = given.opts<{ format?: string }>().format ?? (flags.json ? 'json' : 'text');
  if (format === 'json') await print(jsonPieces(output.json));
  else await print([(format === 'markdown' ? output.markdown?.() : undefined) ?? output.lines.join('\n')]);
}

async function print(pieces: Iterable<string>): Promise<void> {
  let waiting = '';
  for (const piece of pieces) {
    waiting += piece;
    if (waiting.length < WRITE_LENGTH) continue;
    if (!(await isWritten(waiting))) return;
    waiting = '';
  }
  await isWritten(`${waiting}\n`);
}

/** Waits until the text is written. Otherwise output for a slow pipe would pile up in memory. */
function isWritten(text: string): Promise<boolean> {
  return new Promise((settle) => process.stdout.write(text, (error) => settle(!error)));
}

function fail(error: unknown): void {
  process.stderr.write(`memblame: ${plain(causeOf(error))}\n`);
  process.exitCode = EXIT_FAILURE;
}
