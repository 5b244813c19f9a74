// The guard of Codex, which is set in hooks.json. Codex has no deny rules for files, and deletes no transcripts.
import { dirname, join } from 'node:path';
import { t } from '@vscode/l10n';
import { textAt } from '../../transcripts/disk';
import type { Guard } from '../capabilities';
import { refusalFor, shellCommandFor } from '../hook-command';
import { hookEdits, isIgnored } from '../hook-settings';
import { pendingCall } from './pending-call';

const edits = hookEdits({
  event: 'PreToolUse',
  script: { built: 'guard-codex.js', copy: 'memblame-guard-codex.cjs' },
  matcher: 'Bash|apply_patch|.*add_ad_hoc_note',
  timeout: 10,
});

export const guard: Guard = {
  settingsPath: (configDir) => join(configDir, 'hooks.json'),
  problemsIn,
  ...edits,
  describe: () =>
    t(
      'Codex cannot ask you, so the guard refuses a memory that would get a warning. It starts once you trust it: run /hooks in Codex.',
    ),
  commandFor: shellCommandFor,
  readCall: pendingCall,
  answer: (reason) =>
    JSON.stringify({
      hookSpecificOutput: {
        hookEventName: 'PreToolUse',
        permissionDecision: 'deny',
        permissionDecisionReason: refusalFor(reason),
      },
    }),
};

function problemsIn(path: string, text: string | null): string[] {
  if (isIgnored(text))
    return [
      t('{0} has a comment or a trailing comma. Codex ignores the whole file until you fix that.', path),
    ];
  // Codex records each trusted hook in its settings. With no such record, this one cannot be trusted.
  const trustsAny = textAt(join(dirname(path), 'config.toml'))?.includes('hooks.json:pre_tool_use:');
  return edits.hookIn(text) && !trustsAny
    ? [t('Codex skips a hook until you trust it: run /hooks in Codex.')]
    : [];
}
