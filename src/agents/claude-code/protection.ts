// The guard, locks and retention of Claude Code. All three are set in the user's settings.json.
import { t } from '@vscode/l10n';
import type { Guard, Locks, Retention } from '../capabilities';
import { SCRIPT } from '../guard-files';
import { hookEdits, isIgnored } from '../hook-settings';
import { askAnswer, GUARDED_TOOLS, hookCallOf } from './hook-call';
import { hookCommand } from './hook-command';
import { latestClientVersion } from './latest-client';
import { locate } from './locate';
import { pendingCall } from './pending-call';
import * as settings from './settings';

export const guard: Guard = {
  settingsPath: settings.userSettingsPath,
  problemsIn: (path, text) => [
    ...whyIgnored(path, text),
    ...(settings.disablesHooks(text) ? [t('"disableAllHooks" is set, so Claude Code runs no hook.')] : []),
  ],
  ...hookEdits({
    event: 'PreToolUse',
    script: SCRIPT,
    matcher: GUARDED_TOOLS.join('|'),
    formerMatcher: 'Write|Edit|MultiEdit|Bash',
    timeout: 10,
  }),
  describe: () => t('{0} will ask you before it saves a memory that would get a warning.', 'Claude Code'),
  commandFor: (words, configDir) => hookCommand(words, () => latestClientVersion(configDir)),
  readCall: (input, options) => pendingCall(hookCallOf(input, options.env), options),
  answer: askAnswer,
};

export const locks: Locks = {
  settingsPath: settings.userSettingsPath,
  problemsIn: whyIgnored,
  rulesFor: settings.denyRulesFor,
  rulesIn: settings.denyRulesIn,
  rulesAt: settings.denyRulesAt,
  addRule: settings.addDenyRule,
  removeRule: settings.removeDenyRule,
};

export const retention: Retention = {
  settingsPath: settings.userSettingsPath,
  problemsIn: whyIgnored,
  setting: settings.CLEANUP_DAYS,
  period: (options) => settings.cleanupDays(locate(options)),
  raise: settings.raiseCleanupDays,
};

function whyIgnored(path: string, text: string | null): string[] {
  const why = t(
    '{0} has a comment or a trailing comma. Claude Code ignores the whole file until you fix that.',
    path,
  );
  const rejected = t(
    'cleanupPeriodDays in {0} must be a whole number of 1 or more. Claude Code ignores the whole file until you fix it.',
    path,
  );
  return [...(isIgnored(text) ? [why] : []), ...(settings.hasRejectedCleanupDays(text) ? [rejected] : [])];
}
