// The guard of Gemini CLI, which is set in the user's settings.json.
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { parse, stripComments } from 'jsonc-parser';
import { object } from '../../transcripts/json';
import type { Guard } from '../capabilities';
import { refusalFor, shellCommandFor } from '../hook-command';
import { hookEdits, isIgnored } from '../hook-settings';
import { pendingCall, type GeminiCall } from './pending-call';

export const guard: Guard = {
  settingsPath: (configDir) => join(configDir, 'settings.json'),
  problemsIn: (path, text) => [
    ...(isIgnored(stripComments(text ?? ''))
      ? [t('{0} has a trailing comma. Gemini CLI does not start until you fix that.', path)]
      : []),
    ...(object(object(parse(text ?? '')).hooksConfig).enabled === false
      ? [t('"hooksConfig.enabled" is false, so Gemini CLI runs no hook.')]
      : []),
  ],
  ...hookEdits({
    event: 'BeforeTool',
    script: { built: 'guard-gemini.js', copy: 'memblame-guard-gemini.cjs' },
    matcher: '^(write_file|replace|save_memory|run_shell_command)$',
    timeout: 10_000,
  }),
  describe: () =>
    t(
      'Gemini CLI will ask you before it saves a memory that would get a warning. Where it cannot ask, the guard refuses the write.',
    ),
  commandFor: shellCommandFor,
  readCall: pendingCall,
  answer: (reason, call) =>
    JSON.stringify(
      (call as GeminiCall).canAsk()
        ? { decision: 'ask', systemMessage: reason }
        : { decision: 'deny', reason: refusalFor(reason) },
    ),
};
