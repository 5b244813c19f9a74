// The entry point of dist/guard-gemini.js, which Gemini CLI runs as a BeforeTool hook.
import { join } from 'node:path';
import { textAt } from '../../transcripts/disk';
import { runGuard } from '../guard-script';

runGuard('gemini', (input, configDir) => {
  const { tool_name: name, tool_input: args, cwd = '' } = JSON.parse(input) as Record<string, unknown>;
  if (name === 'save_memory') return true;
  const { file_path: path, command, dir_path: folder } = args as Record<string, unknown>;
  const target = [folder, path, command].join(' ');
  if (!/\.(?:md|patch)\b/i.test(target)) return false;
  // A setting can give the instruction files any name.
  const settings = [configDir, join(String(cwd), '.gemini')].map((one) => textAt(join(one, 'settings.json')));
  return /memory|GEMINI\.md/i.test(target) || /fileName"/i.test(settings.join());
});
