/**
 * The tools that run a command. This is a separate file so that the guard's small script does not bundle the
 * shell parser.
 */
export const SHELL_TOOLS = new Set(['Bash', 'PowerShell']);
