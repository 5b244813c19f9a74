/** The tools that run a command. The guard's small script needs this and nothing that reads commands. */
export const SHELL_TOOLS = new Set(['Bash', 'PowerShell']);
